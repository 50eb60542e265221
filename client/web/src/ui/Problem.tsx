// The page for anything that went wrong: what happened, and a way on.

import type { ComponentChildren } from "preact";
import { CardRow } from "../cards/Face";
import type { Trouble } from "../net/session";
import { Screen } from "./Screen";

const HEADINGS: Partial<Record<Trouble["code"], string>> = {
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
  rate_limited: "A moment, please",
};

const NEAR_MISS = [3, 31, 14];

interface Props {
  trouble: Trouble;
  /** Ways on that suit this trouble. A game of one's own is always offered. */
  children?: ComponentChildren;
}

export const Problem = ({ trouble, children }: Props) => (
  <Screen kind="page" title="Attribute Match">
    <section class="panel problem">
      <span aria-hidden="true">
        <CardRow cards={NEAR_MISS} />
      </span>
      <h2>{HEADINGS[trouble.code] ?? "Something went wrong"}</h2>
      <p role="alert">{trouble.reason}</p>
      <div class="stack">
        {children}
        <a class={children ? "button" : "button primary"} href="/">
          Play on my own
        </a>
      </div>
    </section>
  </Screen>
);

export const Loading = ({ title }: { title: string }) => (
  <Screen kind="page" title={title}>
    <p class="loading">Loading…</p>
  </Screen>
);
