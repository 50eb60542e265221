// The page for anything that went wrong: what happened, and what to do next.

import type { ComponentChildren } from "preact";
import { CardRow } from "../cards/Face";
import type { ApiError } from "../lib/errors";
import { pathTo } from "../lib/routes";
import { Screen } from "./Screen";

const HEADINGS: Partial<Record<ApiError["code"], string>> = {
  bad_code: "That code does not look right",
  unknown_room: "No such room",
  room_expired: "That room is over",
  room_full: "That room is full",
  room_locked: "That room is locked",
  removed: "You are out of that room",
  closed: "That room has closed",
  replaced: "Playing in another tab",
  seat_in_use: "You are already in this room",
  bad_date: "No puzzle for that date",
  future_date: "That puzzle is not out yet",
  not_found: "Nothing at this link",
  overloaded: "The server is busy",
  rate_limited: "A moment, please",
};

const NEAR_MISS = [3, 31, 14];

interface Props {
  error: ApiError;
  onRetry?(): void;
  /** False where a solo round is the very thing that was refused. */
  offersSolo?: boolean;
  /** Actions that suit this error. */
  children?: ComponentChildren;
}

export const ErrorScreen = ({ error, onRetry, offersSolo = true, children }: Props) => (
  <Screen kind="page" title="Attribute Match">
    <section class="panel problem">
      <span aria-hidden="true">
        <CardRow cards={NEAR_MISS} />
      </span>
      <h2>{HEADINGS[error.code] ?? "Something went wrong"}</h2>
      <p role="alert">{error.reason}</p>
      <div class="stack">
        {onRetry && (
          <button type="button" class="primary" onClick={onRetry}>
            Try again
          </button>
        )}
        {children}
        {offersSolo && (
          <a class={children || onRetry ? "button" : "button primary"} href={pathTo("home")}>
            Play on my own
          </a>
        )}
      </div>
    </section>
  </Screen>
);

export const Loading = ({ title }: { title: string }) => (
  <Screen kind="page" title={title}>
    <p class="loading">Loading…</p>
  </Screen>
);
