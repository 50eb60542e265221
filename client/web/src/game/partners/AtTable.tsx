// While partners play: who is at the table, and what this player should do next.

import { isSet } from "../../engine/cards";
import { useRoomStore } from "../../net/context";
import { useNowUntil } from "../../net/hooks";
import { rich, t } from "../../platform/i18n/i18n";
import { aimOf } from "../../platform/i18n/words";
import type { BoardView, Rules } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import { type Cast, Name } from "../review/Name";
import { offerOn, onlyPoints } from "./board";
import { leaveLine } from "./words";
import "./AtTable.css";

export function AtTable() {
  const { myBoard, myRun, mySeat, runs, seats } = useRoomStore();
  const side = myBoard.value?.side;
  const here = [...runs.value.values()]
    .filter((run) => run.side === myRun.value?.side && run.status !== "gave_up")
    .sort((a, b) => a.seat - b.seat);
  return (
    <ul class="at-table" aria-label={t("At your table")}>
      {here.map(({ seat }) => {
        const person = seats.value.get(seat);
        const resting = side?.partners.some((each) => each.seat === seat && !each.active);
        return (
          <li
            key={seat}
            class={classes("hstack", { resting })}
            aria-current={side?.turn === seat || undefined}
          >
            <Avatar of={person?.avatar} />
            <Name seat={seat} seats={seats.value} you={mySeat.value} />
            {person?.presence === "away" && <span class="unseen">{t("away")}</span>}
          </li>
        );
      })}
    </ul>
  );
}

export function Guidance({ rules }: { rules: Rules }) {
  const { myBoard, seats } = useRoomStore();
  const board = myBoard.value;
  const now = useNowUntil(() => [board?.side?.alone_at ?? 0]);
  return (
    <span class="guidance" aria-live="polite">
      {(board && nextStep(board, seats.value, now)) || aimOf(rules)}
    </span>
  );
}

function nextStep(board: BoardView, seats: Cast["seats"], now: number) {
  if (!board.side) return null;
  const { partners, turn, awaited, alone_at } = board.side;
  const named = (seat?: number | null) => ({ name: <Name seat={seat} seats={seats} /> });
  const me = partners.find(({ seat }) => seat === board.seat);
  const others = partners.filter((each) => each !== me);
  if (!me?.active) return t("Tap a card to join in again.");
  if (onlyPoints(board, now))
    return rich("It is {name}'s turn. You can point at one card.", named(turn));
  if (turn && others.some(({ active }) => active))
    return turn === me.seat ? t("It is your turn. Find a set.") : t("Anyone may take this set.");

  const hasPair = me.picks.length === 2 && awaited.length > 0;
  if (hasPair && now >= (alone_at ?? Infinity)) return t("You may tap the last card yourself.");
  const offer = offerOn(board);
  if (offer && (!awaited.length || awaited.includes(offer.seat))) {
    const tried = [...new Set([...offer.picks, ...me.picks])];
    return tried.length === 3 && !isSet(tried)
      ? rich("That card does not go with {name}'s two.", named(offer.seat))
      : rich("{name} picked two cards. Can you find the third?", named(offer.seat));
  }
  if (!awaited.length) return null;
  if (hasPair || offer) return leaveLine(awaited, seats);
  return awaited.length > 1
    ? t("Pick two cards, and a partner finds the third.")
    : rich("Pick two cards, and {name} finds the third.", named(awaited[0]));
}
