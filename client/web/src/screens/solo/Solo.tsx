// A round alone: a mode, a deal from a link, or a daily puzzle.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { CardRow } from "../../cards/Face";
import type { ApiError } from "../../lib/errors";
import { dayName } from "../../lib/format";
import { lastMode } from "../../lib/prefs";
import { savedRound, saveRound } from "../../lib/rounds";
import { navigate, route } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { randomId } from "../../net/identity";
import type { JoinRequest } from "../../net/session";
import { Play } from "../../play/Play";
import { MODES, type RaceView, type Rules } from "../../protocol.gen";
import { useClient, useRoomStore, useSession } from "../../state/context";
import { useDelayedOff, useMembership, useQuery } from "../../state/hooks";
import { playMode } from "../../state/navigation";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { RaceLinks } from "./RaceLinks";
import type { ResultsProps } from "./SoloResults";

/** The parts of this screen that come with the second download. */
export interface LazyParts {
  results(props: ResultsProps): ComponentChildren;
  dealError(error: ApiError): ComponentChildren;
}

interface Props {
  parts: LazyParts;
  deal?: string;
  day?: string;
}

/** What the screen is drawn from while the round is on its way. */
const placeholderRace = (mode: Rules["mode"]): RaceView => ({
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

export function Solo({ parts, deal, day }: Props) {
  const { myRun, race } = useRoomStore();
  const { error, join } = useSession();
  const { savedName } = useClient().identity;
  const mode = lastMode.value;
  const slot = day ? `day ${day}` : deal ? `deal ${deal}` : mode;
  const round = useMemo(() => {
    const { state } = route.peek();
    return (state.slot === slot && state.round) || savedRound(slot) || randomId();
  }, [slot, route.value]);
  const request: JoinRequest = { type: "solo", round, mode, deal, day, name: savedName() };
  const ready = useMembership(request);
  const current = (ready && race.value) || placeholderRace(day ? "puzzle" : mode);
  const begun = current.starts_at !== null;
  const over = current.phase === "over";

  useEffect(() => {
    if (!begun) return;
    // A finished round stays with its history entry, for a reload, and frees its slot.
    saveRound(slot, round, over);
    if (over) history.replaceState({ round, slot }, "");
  }, [begun, over, round]);

  // A deal that was given up is worth another try. One that was cleared could set no record.
  const playAgain = () =>
    myRun.value?.status === "gave_up" ? navigate(location.pathname) : playMode(current.rules.mode);
  const tabs = <Tabs selected={day ? "daily" : current.rules.mode} />;
  const showsTable = useDelayedOff(ready && !over) || !ready;

  const refusal = error.value;
  if (refusal?.code === "bad_code") return parts.dealError(refusal);
  if (refusal?.code === "overloaded")
    return <ErrorScreen error={refusal} onRetry={() => join(request)} offersSolo={false} />;
  if (refusal) {
    const wrongDay = refusal.code.endsWith("_date");
    return (
      <ErrorScreen error={refusal}>
        <button
          type="button"
          class="primary"
          onClick={() => (wrongDay ? navigate(pathTo("today")) : join(request))}
        >
          {wrongDay ? "Today's puzzle" : "Continue here"}
        </button>
      </ErrorScreen>
    );
  }
  if (!showsTable) return parts.results({ race: current, tabs, onAgain: playAgain });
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
          {current.rules.mode !== "puzzle" && <Examples />}
        </>
      }
      tools={
        !begun && (
          <>
            <a class="button quiet" href={pathTo("help")}>
              How to play
            </a>
            <button type="button" class="quiet" onClick={() => navigate(pathTo("quick"))}>
              Quick race
            </button>
          </>
        )
      }
      actions={<RaceLinks primary />}
    />
  );
}

/** The server names the day, and is asked afresh in case this page has been open overnight. */
export function Today({ parts }: { parts: LazyParts }) {
  const today = useQuery({ type: "get_stats" }, { refresh: route.value }).answer?.today;
  return today ? <Solo parts={parts} day={today} /> : <Loading title="Daily puzzle" />;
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
      <button
        type="button"
        aria-pressed={selected === "daily"}
        onClick={() => navigate(pathTo("today"))}
      >
        Daily
      </button>
    </nav>
  );
}

/** Two examples, for screens with room beside the table. */
const Examples = () => (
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
