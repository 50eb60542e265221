// The page for anything that went wrong: what happened, and what to do next.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { CardRow } from "../game/cards/Face";
import { useClient } from "../net/context";
import type { ApiError } from "../platform/i18n/errors";
import { reasonOf } from "../platform/i18n/errors";
import { t } from "../platform/i18n/i18n";
import { decoded, pathTo } from "../platform/routing/routes";
import { Loading, Screen } from "./Screen";

const headings = (): Partial<Record<ApiError["code"], string>> => ({
  bad_code: t("That code does not look right"),
  unknown_room: t("No such room"),
  room_expired: t("That room is over"),
  room_full: t("That room is full"),
  room_locked: t("That room is locked"),
  removed: t("You are out of that room"),
  closed: t("That room has closed"),
  replaced: t("Playing in another tab"),
  seat_in_use: t("You are already in this room"),
  bad_date: t("No puzzle for that date"),
  future_date: t("That puzzle is not out yet"),
  not_found: t("Nothing at this link"),
  overloaded: t("The server is busy"),
  rate_limited: t("A moment, please"),
});

const NEAR_MISS = [3, 31, 14];

interface Props {
  error: ApiError;
  onRetry?(): void;
  /** Actions that suit this error. */
  children?: ComponentChildren;
}

export const ErrorScreen = (props: Props) =>
  props.error.code === "offline" ? <UntilOnline {...props} /> : <Problem {...props} />;

function UntilOnline({ onRetry }: Props) {
  const isOnline = useClient().connection.status.value === "online";
  useEffect(() => void (isOnline && onRetry?.()), [isOnline]);
  return <Loading />;
}

const Problem = ({ error, onRetry, children }: Props) => (
  <Screen kind="page" title="Attribute Match">
    <section class="panel problem stack">
      <span aria-hidden="true">
        <CardRow cards={NEAR_MISS} />
      </span>
      <h2>{headings()[error.code] ?? t("Something went wrong")}</h2>
      <p role="alert">{reasonOf(error)}</p>
      <div class="stack">
        {onRetry && (
          <button type="button" class="primary" onClick={onRetry}>
            {t("Try again")}
          </button>
        )}
        {children}
        <a class={children || onRetry ? "button" : "button primary"} href={pathTo("home")}>
          {t("Play on my own")}
        </a>
      </div>
    </section>
  </Screen>
);

export const NotFound = ({ reason = noPage() }) => (
  <ErrorScreen error={{ code: "not_found", reason }}>
    <a class="button primary" href={pathTo("join")}>
      {t("Enter a room code")}
    </a>
  </ErrorScreen>
);

const noPage = () =>
  t("There is no page at {path}. The link may be mistyped or cut short.", {
    path: decoded(location.pathname).slice(0, 60),
  });
