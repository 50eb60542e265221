// The table, with each person's button at their own edge.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { modeOf } from "../../engine/codes";
import { boardOf } from "../../engine/run";
import { whyNot } from "../../game/cards/card";
import { CheckBar } from "../../game/play/CheckBar";
import { Found } from "../../game/play/Found";
import { playCue } from "../../game/play/feedback";
import { HintButton } from "../../game/play/HintButton";
import { Narrator } from "../../game/play/Narrator";
import type { Slot } from "../../game/table/dealing";
import { isForTheTable, isHintKey, showKeys } from "../../game/table/keys";
import { Table } from "../../game/table/Table";
import { useDealing } from "../../game/table/useDealing";
import { useNowUntil } from "../../net/hooks";
import { setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { showCheckBar } from "../../platform/storage/prefs";
import { BEAT, COOLDOWN, DEFAULT_FORMAT, MODES } from "../../protocol.gen";
import { colorOf } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import { Notices, openPanel, Screen } from "../../ui/Screen";
import { ignoreLateTaps } from "../../ui/taps";
import { useWakeLock } from "../room/wakeLock";
import { asOf, type Game, isOver, type News } from "./game";
import { KEYS, Pad } from "./Pad";
import type { Person } from "./people";
import type { Sitting } from "./sitting";
import "../../game/play/HintWait.css";
import "./Around.css";

const NEWS_LASTS = 4000;
const CUES = {
  set: "set",
  miss: "miss",
  repeat: "notice",
  late: "notice",
  hint: "notice",
} as const;

interface Props {
  sitting: Sitting;
  game: Game;
  people: Person[];
}

export function Around({ sitting, game: latest, people }: Props) {
  const [nudge, setNudge] = useState({ until: 0, text: (): string => "" });
  const now = useNowUntil((time) => {
    const { turn, news, outUntil } = asOf(latest, time);
    const since = news?.at ?? 0;
    return [turn?.until ?? outUntil, since + COOLDOWN, since + NEWS_LASTS, nudge.until];
  });
  const game = asOf(latest, now);
  const { run, turn, together } = game;
  const { isPaused } = sitting;
  const mode = modeOf(run.deal);
  const starter = mode === "starter";
  const board = boardOf(run);
  const dealing = useDealing(board, { opensAt: BEAT, tappedAt: () => board.taken?.at });
  const slots = dealing.slots.map((slot): Slot => (isPaused ? { ...slot, state: "down" } : slot));
  const picks = turn?.picks ?? [];
  const isFresh = game.news && now < game.news.at + NEWS_LASTS && !picks.length && !isPaused;
  const news = isFresh ? game.news : null;
  const missed = news?.kind === "miss" ? news.cards : [];
  const shaking = news && now < news.at + COOLDOWN ? missed : [];

  const say = (text: () => string) => setNudge({ until: sitting.now() + NEWS_LASTS, text });
  const press = (who: number) => {
    const [before] = sitting.do("press", who) ?? [];
    if (before) playCue(before.turn ? "pick" : "go");
  };
  const pick = (card: number) => {
    const [before, after] = sitting.do("pick", card) ?? [];
    if (!after) return say(() => t("Press your button first."));
    if (after.news === before?.news) playCue(after.turn?.picks.includes(card) ? "pick" : "unpick");
  };
  const hint = () => {
    if (!sitting.do("hint") && !turn) say(() => t("A hint comes once everyone has had a look."));
  };
  useKeys({ press, hint, clear: () => picks.forEach(pick) });
  useAnnouncement(game.news, () => setNudge({ ...nudge, until: 0 }));
  usePauses(sitting);
  useWakeLock();

  const nameOf = (who: number) => <bdi>{people[who]?.name}</bdi>;
  const isNews = news && (!turn || news.kind === "repeat" || now < news.at + COOLDOWN);
  const status = isPaused
    ? t("game|Paused")
    : turn && !isNews
      ? rich("{name}, pick three cards.", { name: nameOf(turn.who) })
      : !turn && now < nudge.until
        ? nudge.text()
        : dealing.scanning
          ? t("There really is no set here, so three more cards are added.")
          : news && wordsOf(news, nameOf(news.who), board.lit.length);
  const tone = isNews && now >= nudge.until && { good: news.kind === "set", bad: !!missed.length };

  return (
    <Screen
      kind="play around"
      title={
        together && board.step
          ? t("Together: {sets}", { sets: setsOf(board.step) })
          : MODES[mode].title()
      }
      corner={
        <>
          <HintButton
            readyAt={together ? null : game.hintAt}
            disabled={isPaused || !!turn}
            onPress={hint}
          />
          <button type="button" disabled={isPaused} onClick={sitting.pause}>
            {t("Pause")}
          </button>
        </>
      }
    >
      {showCheckBar.value && (
        <CheckBar cards={news?.cards ?? (isPaused ? [] : picks)} starter={starter} />
      )}
      <div class={classes("guide", { idle: !status })}>
        <p class="goal">
          <span>
            {t("See a set? Press your button.")}{" "}
            <span class="muted">
              {mode !== "puzzle" && t("{cards} in the deck", { cards: board.deck })}
            </span>
          </span>
        </p>
        <p class={classes("status", tone || {})} role="status" aria-label={t("Status")}>
          <span>{status}</span>
        </p>
        <Notices />
      </div>
      <Table
        label={t("Table")}
        rules={{ mode, format: DEFAULT_FORMAT, goal: 0, hints: true }}
        slots={slots}
        scanning={dealing.scanning}
        picked={[...picks, ...shaking]}
        lit={board.lit}
        marked={missed}
        shaking={shaking}
        scored={board.taken?.cards}
        counter={() => document.querySelectorAll(".pad")[game.finds.at(-1)?.who ?? 0]}
        onPick={pick}
      >
        {turn && !isPaused && <i class="whose-turn" {...colorOf(people[turn.who]?.avatar)} />}
      </Table>
      {isPaused && !isOver(game) && <Paused sitting={sitting} />}
      <Narrator slots={slots} lit={board.lit} starter={starter} ending={false} />
      {mode === "puzzle" && <Found sets={board.found} />}
      {people.map((person, who) => (
        <Pad
          key={who}
          who={who}
          person={person}
          game={game}
          isPaused={isPaused}
          onPress={() => press(who)}
        />
      ))}
    </Screen>
  );
}

function wordsOf({ kind, cards }: News, name: ComponentChildren, lit: number) {
  if (kind === "set") return rich("{name} took a set!", { name });
  if (kind === "miss") return t("Not a set. {reason}", { reason: whyNot(cards) });
  if (kind === "repeat") return t("That set has already been found.");
  if (kind === "late") return t("Time is up.");
  return lit > 1
    ? t("The lit card belongs with the other. Find the third.")
    : t("The lit card is in a set.");
}

function Paused({ sitting }: { sitting: Sitting }) {
  const resume = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => resume.current?.focus({ preventScroll: true }), []);
  return (
    <div class="panel stack interval">
      <button ref={resume} type="button" class="primary" onClick={sitting.resume}>
        {t("Resume")}
      </button>
      <button type="button" onClick={() => sitting.do("end")}>
        {t("End the game")}
      </button>
    </div>
  );
}

/** Sounds each piece of news once, but none from before the screen opened. */
function useAnnouncement(news: News | null, onNews: () => void) {
  const key = `${news?.kind} ${news?.at}`;
  const told = useRef(key);
  useLayoutEffect(() => {
    if (!news || told.current === key) return;
    told.current = key;
    playCue(CUES[news.kind]);
    onNews();
  }, [key]);
}

/** Whatever takes the table out of sight stops the clock. */
function usePauses(sitting: Sitting) {
  useLayoutEffect(() => {
    const onHide = () => document.hidden && sitting.pause();
    const unsubscribe = openPanel.subscribe((panel) => panel && sitting.pause());
    document.addEventListener("visibilitychange", onHide);
    addEventListener("pagehide", sitting.pause);
    return () => {
      unsubscribe();
      document.removeEventListener("visibilitychange", onHide);
      removeEventListener("pagehide", sitting.pause);
      if (!sitting.isUnfinished) ignoreLateTaps();
      sitting.pause();
    };
  }, []);
}

function useKeys(actions: { press(who: number): void; hint(): void; clear(): void }) {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!isForTheTable(event)) return;
      const who = KEYS.indexOf(event.code);
      if (event.key === "Escape") actions.clear();
      if (who < 0 && !isHintKey(event)) return;
      event.preventDefault();
      if (event.repeat) return;
      showKeys();
      if (isHintKey(event)) actions.hint();
      else actions.press(who);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
