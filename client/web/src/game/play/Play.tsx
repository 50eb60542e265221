// The screen on which this player plays, alone or in a race.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { offers } from "../../engine/table";
import { useClient } from "../../net/context";
import { useNowUntil } from "../../net/hooks";
import { dotted, missesOf, targetOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { knowsTheGame, showCheckBar } from "../../platform/storage/prefs";
import {
  type BoardView,
  FORMATS,
  MODES,
  PUZZLE_SETS,
  type RaceView,
  type Rules,
} from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { Notices, openPanel, opens, Screen } from "../../ui/Screen";
import { ignoreLateTaps } from "../../ui/taps";
import { isSwept, type Slot } from "../table/dealing";
import { isForTheTable, isHintKey } from "../table/keys";
import { isEndless, placesFor } from "../table/layout";
import { type Badges, faceDown, Table } from "../table/Table";
import { useDealing } from "../table/useDealing";
import { CheckBar } from "./CheckBar";
import { Clock, Counter, LAST_SECONDS } from "./Clock";
import { PlayController, type Status } from "./controller";
import { Found } from "./Found";
import { HintButton } from "./HintButton";
import { Narrator } from "./Narrator";
import { Example, LearnLink, Primer, STUCK_AFTER, theRule } from "./Primer";
import "./Play.css";

interface Props {
  race: RaceView;
  /** False while the room store still holds another room. */
  ready: boolean;
  solo: boolean;
  title: string;
  /** Above the table on a phone, beside it on a wide screen. */
  lead: ComponentChildren;
  /** What the line above the table says while there is no news. */
  goal?: ComponentChildren;
  /** Where a set flies that a rival took from a shared table. */
  placeOf?(seat: number): Element | null;
  /** Among partners: their input rules, and their picks. */
  Controller?: typeof PlayController;
  badges?: Badges;
  /** Draws the control that lies over a face-down or paused table. */
  cover(controller: PlayController): ComponentChildren;
  /** Shown until the table is touched. Each part lies where it makes no card move when it goes. */
  home?: { waiting: ComponentChildren; actions: ComponentChildren };
  /** Over the table. */
  children?: ComponentChildren;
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

/** Nothing for a plain round, whose goal is the rule itself. */
function soloGoal(rules: Rules) {
  if (rules.seconds)
    return t("Find as many sets as you can in {minutes, plural, one{# minute} other{# minutes}}.", {
      minutes: rules.seconds / 60,
    });
  if (rules.mode === "puzzle")
    return t("Find all {sets} sets. A card can be in several.", { sets: PUZZLE_SETS });
}

export function Play(props: Props) {
  const { race, ready, solo, title, lead, placeOf, cover, Controller = PlayController } = props;
  const client = useClient();
  const { amRacing, isWatched, myBoard, myRun, mySeat, nameOf } = client.store;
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
  const controller = useMemo(() => new Controller(client, race), [ready]);
  const openedFaceUp = useMemo(() => race.starts_at === null && dealt, [ready]);
  const opensAt = !dealt ? Infinity : openedFaceUp ? null : race.starts_at;
  const dealing = useDealing(board, { opensAt, tappedAt: controller.tappedAt, shared });

  // On a table of one's own nothing can come between a set and its confirmation.
  const claims = controller.claims.value.filter((cards) => offers(board, cards));
  const optimistic = shared ? [] : claims;
  const sets = shared || !dealt ? (run?.sets ?? 0) : Math.max(0, board.step) + optimistic.length;
  const finishLine = rules.seconds ? 0 : targetOf(rules, run?.terms);
  const locked =
    !playing || (sweeps && optimistic.length > 0) || (finishLine > 0 && sets >= finishLine);
  const slots = dealing.slots.map((slot): Slot => {
    if (rules.mode !== "puzzle" && optimistic.flat().includes(slot.card))
      return { ...slot, state: "empty" };
    return locked && slot.state === "up" ? { ...slot, state: "inert" } : slot;
  });
  const rivalScored =
    !optimistic.length && !board.side && board.taken !== null && board.taken.seat !== mySeat.value;

  useLayoutEffect(() => {
    if (!dealt) return;
    controller.follow(board);
    // A latecomer's first cards lie face down too.
    const myStart = (race.starts_at ?? 0) + (run?.terms.start ?? 0);
    if (!sweeps && isSwept(board) && (board.taken?.at ?? 0) >= myStart) {
      controller.announce({ text: () => t("That deck has no set left, so here is a fresh one.") });
    } else if (rivalScored && !claims.length && !controller.missed.peek().length) {
      controller.announce({
        text: () => rich("{name} took a set.", { name: <bdi>{nameOf(board.taken?.seat)}</bdi> }),
      });
    }
  }, [board.step]);
  useLayoutEffect(() => {
    if (dealing.toppedUp)
      controller.announce({
        text: () => t("There really is no set here, so three more cards are added."),
      });
  }, [dealing.toppedUp, board.step]);
  // Someone who begins to watch is shown the present picks. A reconnect clears them on the server.
  useLayoutEffect(() => {
    if (playing) controller.sendPicks();
  }, [isWatched.value, client.session.joinCount.value]);
  useShortcuts(controller, playing);

  useEnding(dealt !== undefined && !playing);

  const home = controller.touched.value ? undefined : props.home;
  const missed = controller.missed.value;
  const picks = [...controller.picks.value, ...missed];
  const isNew = !knowsTheGame.value && !(shared ? run?.sets : sets);
  const isStuck = solo && controller.missesInARow.value >= STUCK_AFTER;
  const isPuzzle = rules.mode === "puzzle";
  const hasSpareLine = slots.length < placesFor(rules);
  const openedFull = useMemo(() => solo && board.cards.length >= placesFor(rules), [ready]);
  const hasRoom = isPuzzle ? !sets : hasSpareLine && !openedFull;

  const news: Status | null =
    timeLeft <= 0 ? { text: () => t("Time is up.") } : ready ? controller.line : null;
  const opening = race.starts_at === null ? t("Tap a card to begin.") : t("Pick three cards.");
  const waiting = solo ? t("Dealing…") : t("Get ready…");
  const prompt =
    [t("Pick two more cards."), t("Pick one more card.")][picks.length - 1] ??
    (slots[0]?.state === "down" ? waiting : opening);
  const aim = solo ? !sets && !picks.length && soloGoal(rules) : props.goal;
  // The rule goes under the cards if the line is taken and there is room.
  const isPlain = solo && !soloGoal(rules);
  const saysRule = isNew && (isPlain || !hasRoom) && !picks.length && race.phase !== "countdown";
  const goal = saysRule && !race.cutoff_at ? theRule() : aim;
  const example = solo ? <LearnLink /> : <Example />;
  const primer = isNew && hasRoom && !isStuck && (isPlain ? example : <Primer>{example}</Primer>);
  const left = sweeps
    ? finishLine &&
      t("Table {table} of {tables}", { table: Math.min(sets + 1, finishLine), tables: finishLine })
    : !isEndless(rules) && t("{cards} in the deck", { cards: board.deck });
  const tally = dotted(!isPuzzle && left, run?.misses && missesOf(run.misses));

  return (
    <Screen
      kind={home ? "play solo home" : solo ? "play solo" : "play"}
      title={title}
      corner={
        <>
          <Clock race={race} stoppedAt={run?.time} />
          <Counter sets={sets} target={((solo || board.side) && rules.goal) || run?.terms.target} />
        </>
      }
    >
      <div class="lead">{lead}</div>
      {showCheckBar.value && <CheckBar cards={controller.checked} starter={starter} />}
      <div class={classes("guide", { idle: !news && goal, waits: controller.line?.waits })}>
        <p class="goal">{goal}</p>
        <p class={`status ${news?.tone ?? ""}`} role="status" aria-label={t("Status")}>
          <span>{news?.text() ?? prompt}</span>
        </p>
        <Notices />
      </div>
      <Table
        label={t("Table")}
        rules={rules}
        slots={slots}
        scanning={dealing.scanning}
        picked={shared ? [...picks, ...claims.flat()] : picks}
        badges={props.badges}
        lit={board.lit}
        marked={controller.lastMiss}
        shaking={[...missed, ...controller.rejected.value]}
        scored={optimistic.at(-1) ?? board.taken?.cards}
        counter={() =>
          rivalScored ? placeOf?.(board.taken?.seat ?? 0) : document.querySelector(".counter")
        }
        onPick={controller.pick}
      >
        {props.children}
      </Table>
      {ready && !dealt && (solo || race.starts_at === null) && cover(controller)}
      <Narrator slots={slots} lit={board.lit} starter={starter} ending={timeLeft <= LAST_SECONDS} />
      {isPuzzle && <Found sets={[...board.found, ...optimistic]} covered={!!primer || !!home} />}
      {(primer || home || openedFull) && (
        <div class={classes("welcome", { spare: !isPuzzle && !openedFull })}>
          {primer}
          {home?.waiting}
        </div>
      )}
      <div class="actions hstack">
        {(ready ? controller.hasHints : rules.hints) && !(home && race.day && !dealt) && (
          <HintButton readyAt={board.hint_at} disabled={!playing} onPress={controller.hint} />
        )}
        {home ? (
          home.actions
        ) : (
          <>
            <span class="tally">{isStuck ? <LearnLink /> : dealt && tally}</span>
            <button type="button" aria-haspopup="dialog" onClick={opens("more")}>
              {t("More")}
            </button>
          </>
        )}
      </div>
    </Screen>
  );
}

/** Whatever follows a table that has ended must not get the taps that were meant for its cards. */
function useEnding(hasEnded: boolean) {
  const ended = useRef(false);
  ended.current = hasEnded;
  useLayoutEffect(
    () => () => {
      if (ended.current) ignoreLateTaps();
      if (openPanel.peek() === "more") openPanel.value = null;
    },
    [],
  );
}

function useShortcuts(controller: PlayController, playing: boolean) {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!playing || event.repeat || !isForTheTable(event)) return;
      if (event.key === "Escape") controller.clear();
      if (isHintKey(event)) {
        event.preventDefault();
        controller.hint();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [controller, playing]);
}
