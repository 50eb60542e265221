// The frame of every screen: the menu button, a title, and the screen's own corner.

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useClient } from "../net/context";
import { noConnection } from "../platform/i18n/errors";
import { t } from "../platform/i18n/i18n";
import { pathTo } from "../platform/routing/routes";
import "./Screen.css";

export const NAME = "Attribute Match";

/** The dialogs that any screen can open. `more` is the table's. */
type Panel = "menu" | "settings" | "clock" | "more";

export const openPanel = signal<Panel | null>(null);
export const opens = (panel: Panel | null) => () => {
  openPanel.value = panel;
};

/** The app's messages. Each screen gives them a place, so that they cover no control. */
export const NoticesContext = createContext<ComponentChildren>(null);
export const Notices = () => <div class="notices">{useContext(NoticesContext)}</div>;

interface Props {
  kind:
    | "play"
    | "play solo"
    | "play solo home"
    | "play around"
    | "course"
    | "page"
    | "wide"
    | "wide lobby"
    | "wide lobby guest"
    | "watch"
    | "projector";
  title: string;
  corner?: ComponentChildren;
  children?: ComponentChildren;
  /** Stays in view while the rest scrolls. */
  footer?: ComponentChildren;
}

export function Screen({ kind, title, corner, children, footer }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    // What had the focus went with the last screen.
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  useEffect(() => {
    document.title = title === NAME ? NAME : `${title} · ${NAME}`;
  }, [title]);
  return (
    <div class={`screen ${kind}`}>
      <header>
        <button
          type="button"
          class="icon"
          aria-label={t("Menu")}
          aria-haspopup="dialog"
          onClick={opens("menu")}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M4 6h16M4 12h16M4 18h16" />
          </svg>
        </button>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {corner}
      </header>
      <main>
        {children}
        {footer && (
          <div class="footer hstack">
            <Notices />
            {footer}
          </div>
        )}
      </main>
      {!footer && !kind.startsWith("play") && <Notices />}
    </div>
  );
}

/** In place of whatever needs the server, while that is out of reach. */
export const Offline = () => (
  <section class="panel problem offline stack">
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d="M2 9a15 15 0 0 1 20 0M6 13a9 9 0 0 1 12 0M10 17a3 3 0 0 1 4 0M4 3l16 17" />
    </svg>
    <p role="status">{noConnection()}</p>
    <a class="button primary" href={pathTo("home")}>
      {t("Play on my own")}
    </a>
  </section>
);

/** For a screen that waits for the server, unless it is `local`. */
export function Loading({ title = NAME, local = false }) {
  const isOffline = useClient().connection.isOffline.value && !local;
  return (
    <Screen kind="page" title={title}>
      {isOffline ? <Offline /> : <p class="loading">{t("Loading…")}</p>}
    </Screen>
  );
}
