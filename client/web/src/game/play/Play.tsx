// The screen on which this player plays, alone or in a race.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { useClient } from "../../net/context";
import { useNowUntil } from "../../net/hooks";
import { dotted, missesOf, targetOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { knowsTheGame } from "../../platform/storage/prefs";
import { undoable } from "../../platform/undo";
import {
  type BoardView,
  FORMATS,
  MODES,
  PUZZLE_SETS,
  type RaceView,
  type Rules,
} from "../../protocol.gen";
import { Screen } from "../../ui/Screen";
import { useCommand } from "../../ui/useCommand";
import { isSwept, type Slot } from "../table/dealing";
import { isForTheTable } from "../table/keys";
import { isEndless } from "../table/layout";
import { faceDown, Table } from "../table/Table";
import { useDealing } from "../table/useDealing";
import { CheckBar } from "./CheckBar";
import { Clock, Countdown, Counter, LAST_SECONDS } from "./Clock";
import { offers, PlayController, type Status } from "./controller";
import { Found } from "./Found";
import { HintButton } from "./HintButton";
import { LearnLink, STUCK_AFTER } from "./LearnLink";
import { Narrator } from "./Narrator";
import "./Play.css";

interface Props {
  race: RaceView;
  /** False while the room store still holds another room. */
  ready: boolean;
  solo: boolean;
  title: string;
  /** Above the table on a phone, beside it on a wide screen. */
  lead: ComponentChildren;
  /** In place of the line that a round alone has above its table. */
  goal?: ComponentChildren;
  /** Where a set flies that a rival took from a shared table. */
  placeOf?(seat: number): Element | null;
  /** Draws the control that lies over a face-down table. */
  cover(controller: PlayController): ComponentChildren;
  tools?: ComponentChildren;
  actions?: ComponentChildren;
}

/** Stands in until the cards arrive, so that the screen keeps its shape. */
const placeholderBoard = (size: number): BoardView => ({
  seat: 0,
  cards: faceDown(size).map(({ card }) => card),
  face_down: [],
  deck: 0,
  step: -2,
  found: [],
  taken: null,
  miss: null,
  lit: [],
  picks: [],
  plan: null,
  reveal: [],
  hint_at: null,
});

/** Someone alone may be meeting the game for the first time, so the line teaches it. */
function soloGoal(rules: Rules) {
  if (rules.seconds)
    return t("Find as many sets as you can in {minutes, plural, one{# minute} other{# minutes}}.", {
      minutes: rules.seconds / 60,
    });
  if (rules.mode === "puzzle")
    return t("Find all {sets} sets. A card can be in several.", { sets: PUZZLE_SETS });
  return t("Find three cards where each feature is all the same or all different.");
}

export function Play(props: Props) {
  const { race, ready, solo, title, lead, goal, placeOf, cover, tools, actions } = props;
  const client = useClient();
  const { amRacing, isWatched, myBoard, myRun, mySeat, nameOf } = client.store;
  const send = useCommand();
  const { rules } = race;
  const { shared, sweeps } = FORMATS[rules.format];
  const starter = rules.mode === "starter";
  const dealt = ready ? myBoard.value : undefined;
  const board = dealt ?? placeholderBoard(MODES[rules.mode].tableSize);
  const run = ready ? myRun.value : undefined;
  // Taps stop at the end. The server waits a little longer, for a claim that is on its way.
  const endsAt = race.ends_at ?? Infinity;
  const timeLeft = endsAt - useNowUntil(() => [endsAt - LAST_SECONDS, endsAt]);
  const playing = dealt !== undefined && amRacing.value && timeLeft > 0;
  const controller = useMemo(() => new PlayController(client, race), [ready]);
  const startsAtTap = useMemo(() => race.starts_at === null, [ready]);
  const openedFaceUp = useMemo(() => startsAtTap && dealt, [ready]);
  const opensAt = !dealt ? Infinity : openedFaceUp ? null : race.starts_at;
  const dealing = useDealing(board, { opensAt, tappedAt: controller.tappedAt, shared });

  // On a table of one's own nothing can come between a set and its confirmation.
  const claims = controller.claims.value.filter((cards) => offers(board, cards));
  const optimistic = shared ? [] : claims;
  const sets = shared ? (run?.sets ?? 0) : Math.max(0, board.step) + optimistic.length;
  const finishLine = rules.seconds ? 0 : targetOf(rules, run?.terms);
  const locked =
    !playing || (sweeps && optimistic.length > 0) || (finishLine > 0 && sets >= finishLine);
  const slots = dealing.slots.map((slot): Slot => {
    if (rules.mode !== "puzzle" && optimistic.flat().includes(slot.card))
      return { ...slot, state: "empty" };
    return locked && slot.state === "up" ? { ...slot, state: "inert" } : slot;
  });
  const rivalScored =
    !optimistic.length && board.taken !== null && board.taken.seat !== mySeat.value;

  useLayoutEffect(() => {
    if (!dealt) return;
    controller.follow(board);
    if (!sweeps && isSwept(board)) {
      controller.announce({ text: t("That deck has no set left, so here is a fresh one.") });
    } else if (rivalScored && !claims.length && !controller.missed.peek().length) {
      controller.announce({
        text: rich("{name} took a set.", { name: <bdi>{nameOf(board.taken?.seat)}</bdi> }),
      });
    }
  }, [board.step]);
  useLayoutEffect(() => {
    if (dealing.toppedUp)
      controller.announce({
        text: t("There really is no set here, so three more cards are added."),
      });
  }, [dealing.toppedUp, board.step]);
  // Someone who begins to watch is shown the present picks. A reconnect clears them on the server.
  useLayoutEffect(() => {
    if (playing) controller.sendPicks();
  }, [isWatched.value, client.session.joinCount.value]);
  useShortcuts(controller, playing);

  const giveUp = () =>
    undoable(t("Giving up"), () => amRacing.value && send({ type: "give_up", race: race.number }));
  const missed = controller.missed.value;
  const picks = [...controller.picks.value, ...missed];
  const isNew = solo && starter && !rules.seconds && !knowsTheGame.value;
  const offersLessons = isNew || (solo && controller.missesInARow.value >= STUCK_AFTER);
  const untouched = isNew ? soloGoal(rules) : t("Tap a card to begin.");
  const opening = race.starts_at === null ? untouched : t("Pick three cards.");
  const waiting = solo ? t("Dealing…") : t("Get ready…");
  const status: Status = (timeLeft <= 0 && { text: t("Time is up.") }) ||
    (ready && controller.line) || {
      text: slots[0]?.state === "down" ? waiting : opening,
    };
  const left = sweeps
    ? finishLine &&
      t("Table {table} of {tables}", { table: Math.min(sets + 1, finishLine), tables: finishLine })
    : !isEndless(rules) && t("{cards} in the deck", { cards: board.deck });
  const tally = dotted(rules.mode !== "puzzle" && left, run?.misses && missesOf(run.misses));

  return (
    <Screen
      kind="play"
      title={title}
      corner={
        <>
          <Clock race={race} stoppedAt={run?.time} />
          <Counter sets={sets} target={run?.terms.target} />
        </>
      }
    >
      <div class="lead">{lead}</div>
      <div class="guide">
        <p class="goal">{offersLessons ? <LearnLink /> : (goal ?? soloGoal(rules))}</p>
        <CheckBar cards={controller.checked} starter={starter} />
        <p class={`status ${status.tone ?? ""}`} role="status" aria-label={t("Status")}>
          <span>{status.text}</span>
        </p>
      </div>
      <Table
        label={t("Table")}
        rules={rules}
        slots={slots}
        deck={sweeps ? 0 : board.deck}
        scanning={dealing.scanning}
        picked={shared ? [...picks, ...claims.flat()] : picks}
        lit={board.lit}
        marked={controller.lastMiss}
        shaking={[...missed, ...controller.rejected.value]}
        scored={optimistic.at(-1) ?? board.taken?.cards}
        counter={() =>
          rivalScored ? placeOf?.(board.taken?.seat ?? 0) : document.querySelector(".counter")
        }
        onPick={controller.pick}
      >
        {!solo && !startsAtTap && race.starts_at !== null && <Countdown until={race.starts_at} />}
      </Table>
      {ready && !dealt && race.starts_at === null && cover(controller)}
      <Narrator slots={slots} lit={board.lit} starter={starter} ending={timeLeft <= LAST_SECONDS} />
      {rules.mode === "puzzle" && <Found sets={[...board.found, ...optimistic]} />}
      <div class="actions stack">
        <div class="tools hstack">
          {(ready ? controller.hasHints : rules.hints) && (
            <HintButton readyAt={board.hint_at} disabled={!playing} onPress={controller.hint} />
          )}
          <span class="tally">{dealt && tally}</span>
          {playing && race.starts_at !== null && (
            <button type="button" class="quiet" onClick={giveUp}>
              {t("Give up")}
            </button>
          )}
          {tools}
        </div>
        {actions}
      </div>
    </Screen>
  );
}

function useShortcuts(controller: PlayController, playing: boolean) {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!playing || event.repeat || !isForTheTable(event)) return;
      if (event.key === "Escape") controller.clear();
      if (event.code === "Slash") {
        event.preventDefault();
        controller.hint();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [controller, playing]);
}
