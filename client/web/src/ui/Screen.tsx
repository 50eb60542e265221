// The frame of every screen: the menu button, a title, and the screen's own corner.

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../platform/i18n/i18n";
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

export const Loading = ({ title = NAME }) => (
  <Screen kind="page" title={title}>
    <p class="loading">{t("Loading…")}</p>
  </Screen>
);
