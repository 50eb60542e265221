// A round alone: a mode, a deal from a link, or a daily puzzle.

import { useEffect, useMemo } from "preact/hooks";
import { playMode } from "../app/going";
import { later } from "../app/later";
import { lastMode } from "../app/prefs";
import { navigate, route } from "../app/router";
import { dayName } from "../app/words";
import { CardRow } from "../cards/Face";
import { useAnswer, useLingering, useVisit } from "../net/hooks";
import { randomId, savedName } from "../net/identity";
import { myRun, race } from "../net/mirror";
import { type Entry, enter, trouble } from "../net/session";
import { Play } from "../play/Play";
import { MODES, type RaceView, type Rules } from "../protocol.gen";
import { Loading, Problem } from "../ui/Problem";
import { Company } from "./Company";
import { noteRound, roundAt } from "./rounds";

interface Props {
  deal?: string;
  day?: string;
}

/** What the screen is drawn from while the round is on its way. */
const comingRace = (mode: Rules["mode"]): RaceView => ({
  number: 0,
  rules: { mode, format: "own", goal: 0, hints: true },
  phase: "waiting",
  starts_at: null,
  cutoff_at: null,
  ended_at: null,
  end_reason: null,
  known_deal: false,
  deal: null,
  day: null,
  replay: null,
});

export function Solo({ deal, day }: Props) {
  const mode = lastMode.value;
  const slot = day ? `day ${day}` : deal ? `deal ${deal}` : mode;
  const round = useMemo(() => {
    const { hidden } = route.peek();
    return (hidden.slot === slot && hidden.round) || roundAt(slot) || randomId();
  }, [slot, route.value]);
  const entry: Entry = { type: "solo", round, mode, deal, day, name: savedName() };
  const ready = useVisit(entry);
  const current = (ready && race.value) || comingRace(day ? "puzzle" : mode);
  const begun = current.starts_at !== null;
  const over = current.phase === "over";

  useEffect(() => {
    if (!begun) return;
    // A finished round stays with its history entry, for a reload, and frees its slot.
    noteRound(slot, round, over);
    if (over) history.replaceState({ round, slot }, "");
  }, [begun, over, round]);

  // A deal that was given up is worth another try. One that was cleared could set no record.
  const playAgain = () =>
    myRun.value?.status === "gave_up" ? navigate(location.pathname) : playMode(current.rules.mode);
  const tabs = <Tabs selected={day ? "daily" : current.rules.mode} />;
  const showsTable = useLingering(ready && !over) || !ready;

  const wrong = trouble.value;
  if (wrong?.code === "bad_code")
    return later(({ DealProblem }) => <DealProblem trouble={wrong} />);
  if (wrong) {
    const wrongDay = wrong.code.endsWith("_date");
    return (
      <Problem trouble={wrong}>
        <button
          type="button"
          class="primary"
          onClick={() => (wrongDay ? navigate("/daily") : enter(entry))}
        >
          {wrongDay ? "Today's puzzle" : "Continue here"}
        </button>
      </Problem>
    );
  }
  if (!showsTable)
    return later(({ SoloResults }) => (
      <SoloResults race={current} tabs={tabs} onAgain={playAgain} />
    ));
  return (
    <Play
      key={round}
      race={current}
      ready={ready}
      solo
      title={current.day ? dayName(current.day) : "Attribute Match"}
      lead={
        <>
          {tabs}
          {current.rules.mode !== "puzzle" && <Primer />}
        </>
      }
      tools={
        !begun && (
          <>
            <a class="button quiet" href="/help">
              How to play
            </a>
            <button type="button" class="quiet" onClick={() => navigate("/quick")}>
              Quick race
            </button>
          </>
        )
      }
      actions={<Company primary />}
    />
  );
}

/** The server names the day, and is asked afresh in case this page has been open overnight. */
export function Today() {
  const today = useAnswer({ type: "get_stats" }, { refresh: route.value }).answer?.today;
  return today ? <Solo day={today} /> : <Loading title="Daily puzzle" />;
}

function Tabs({ selected }: { selected: Rules["mode"] | "daily" }) {
  const modes = Object.keys(MODES) as Rules["mode"][];
  return (
    <nav class="tabs" aria-label="Modes">
      {modes.map((mode) => (
        <button
          key={mode}
          type="button"
          aria-pressed={mode === selected}
          onClick={() => playMode(mode)}
        >
          {MODES[mode].title}
        </button>
      ))}
      <button type="button" aria-pressed={selected === "daily"} onClick={() => navigate("/daily")}>
        Daily
      </button>
    </nav>
  );
}

/** Two examples, for screens with room beside the table. */
const Primer = () => (
  <div class="primer">
    <p>
      <b class="good">A set.</b> One color, one shape, three different numbers.
    </p>
    <CardRow cards={[12, 13, 14]} starter />
    <p>
      <b class="bad">Not a set.</b> Two are blue and one is not.
    </p>
    <CardRow cards={[0, 4, 26]} starter />
  </div>
);
