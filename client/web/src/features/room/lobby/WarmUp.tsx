// A table to warm up on while the room fills. It judges sets by itself, and nothing on it counts.

import { useEffect, useState } from "preact/hooks";
import { type Cards, isSet } from "../../../engine/cards";
import { whyNot } from "../../../game/cards/card";
import { refilled } from "../../../game/cards/practice";
import { playCue } from "../../../game/play/feedback";
import { LearnLink, STUCK_AFTER } from "../../../game/play/Primer";
import { faceDown, Table } from "../../../game/table/Table";
import { setsOf } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { knowsTheGame } from "../../../platform/storage/prefs";
import { COOLDOWN, MODES, type Rules } from "../../../protocol.gen";
import "./WarmUp.css";

const NONE: Cards = [];

/** Give it the mode as its key, since another mode has other cards. */
export function WarmUp({ mode, prompt }: { mode: Rules["mode"]; prompt: string }) {
  const deckSize = mode === "starter" ? 27 : 81;
  const [{ table, picks, scored, sets, misses }, setGame] = useState(() => {
    const backs = faceDown(MODES[mode].tableSize).map(({ card }) => card);
    return {
      table: refilled(backs, backs, deckSize),
      picks: NONE,
      scored: NONE,
      sets: 0,
      misses: 0,
    };
  });
  const missed = picks.length === 3;
  const unpick = () => setGame((game) => ({ ...game, picks: NONE }));
  useEffect(() => {
    const timer = missed ? setTimeout(unpick, COOLDOWN) : undefined;
    return () => clearTimeout(timer);
  }, [missed]);

  // From the latest state, since two fingers can land before one redraw.
  const pick = (card: number) =>
    setGame((game) => {
      if (game.picks.length === 3 || !game.table.includes(card)) return game;
      const was = game.picks;
      const picks = was.includes(card) ? was.filter((each) => each !== card) : [...was, card];
      const found = picks.length === 3 && isSet(picks);
      playCue(found ? "set" : picks.length === 3 ? "miss" : "pick");
      if (!found) return { ...game, picks, misses: game.misses + Number(picks.length === 3) };
      const table = refilled(game.table, picks, deckSize);
      return { table, picks: NONE, scored: picks, sets: game.sets + 1, misses: 0 };
    });

  function line() {
    if (missed) return t("Not a set. {reason}", { reason: whyNot(picks) });
    if (misses >= STUCK_AFTER || !(sets || misses || knowsTheGame.value)) return <LearnLink />;
    return sets ? t("{sets} so far. These do not count.", { sets: setsOf(sets) }) : prompt;
  }

  return (
    <section class="warm-up">
      <h2 class="muted">{t("Warm-up")}</h2>
      <p class={missed ? "bad" : undefined} aria-live="polite">
        {line()}
      </p>
      <Table
        label={t("Warm-up")}
        // Like Same tables, it never grows, and so keeps no room for extra cards.
        rules={{ mode, format: "same", goal: 0, hints: false }}
        slots={table.map((card) => ({ card, state: "up" }))}
        picked={picks}
        shaking={missed ? picks : NONE}
        scored={scored}
        onPick={pick}
      />
    </section>
  );
}
