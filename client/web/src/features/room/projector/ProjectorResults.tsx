// The projector after a race: the match's standings and the round's winner, or the champion.

import { TogetherOutcome } from "../../../game/partners/SideOutcome";
import { Headline } from "../../../game/review/Headline";
import { Names } from "../../../game/review/Name";
import { endingOf, winnersOf } from "../../../game/review/outcome";
import { openPart } from "../../../game/review/Parts";
import { Places } from "../../../game/review/Places";
import { ranked } from "../../../game/review/standings";
import { LEADERS, leadersAmong, leadersOnly } from "../../../game/track/lanes";
import { asSides } from "../../../game/track/sides";
import { teamOf } from "../../../game/track/teams";
import { useRoomStore } from "../../../net/context";
import { isSeen } from "../../../net/roomStore";
import { rich, t } from "../../../platform/i18n/i18n";
import { roundsOf } from "../../../platform/i18n/words";
import { FORMATS, type MatchView, type RaceView, type RoomView } from "../../../protocol.gen";
import { Avatar } from "../../../ui/Avatar";
import { Confetti } from "../../../ui/Confetti";
import { More } from "../../../ui/More";
import { ReportRecovery } from "../../devices/Recovery";
import { KeepButton } from "../../group/Keep";
import { Awards } from "../../match/Awards";
import { EvenItOut, ReportLink, useCouldEven, useOwnsReport } from "../../match/actions";
import { Champion } from "../../match/Champion";
import { MatchStandings } from "../../match/MatchStandings";
import { Uncounted } from "../../match/NextRound";
import { asPlayed, championsOf, stillIn } from "../../match/order";
import { Podium } from "../../match/Podium";
import { matchFormatOf } from "../../match/round";
import { DownloadCsv } from "../../report/links";
import { LeaveButton } from "../controls";
import { LessonActions, MatchActions, NextRace } from "../NextRace";
import { ReactionBar } from "../Reactions";
import { Delayed, Together } from "./badges";
import { JoinLine } from "./joining";
import { NameWall } from "./NameWall";
import { Projector } from "./Projector";
import { roundOf, rulesOf } from "./titles";
import "./ProjectorResults.css";

/** Racers listed under their teams. */
const TEAM_LEADERS = 3;

interface Props {
  room: RoomView;
  race: RaceView;
  onLobby(): void;
}

export function ProjectorResults({ room, race, onLobby }: Props) {
  const { amHost, match: current, mySeat, runs, seats } = useRoomStore();
  const match = current.value && room.private ? ofLeaders(current.value) : current.value;
  // A class may be looking, and the replay names only the leaders of a crowd.
  const review = () =>
    openPart(room.private ? "replay" : "review", { replay: race.replay, match: match?.id }, false);
  const reviews = !race.called_off && (
    <button type="button" onClick={review}>
      {t("Review")}
    </button>
  );
  const ownsReport = useOwnsReport();
  const evens = useCouldEven() && amHost.value;
  // One place is in sight beside More and Hide controls.
  const pressing = evens ? <EvenItOut /> : match?.over && match.id && <ReportLink />;
  const { partners, ranks } = FORMATS[race.rules.format];
  const isUnderWay = !!match?.played && match.racers > 1;
  return (
    <Projector
      title={match?.over ? t("Final results") : (roundOf(room, race) ?? t("Results"))}
      subtitle={match?.over ? roundsOf(match.played) : rulesOf(race)}
      corner={<Delayed race={race} />}
      foot={
        !match?.over && (
          <>
            <JoinLine room={room} />
            <Together />
          </>
        )
      }
      controls={
        <>
          {ownsReport && <ReportRecovery projected />}
          {pressing || reviews}
          <More>
            {!amHost.value && <ReactionBar />}
            {room.kind === "hosted" && (
              <button type="button" onClick={onLobby}>
                {amHost.value ? t("Change settings") : t("Lobby")}
              </button>
            )}
            {pressing && reviews}
            {!match?.over && <ReportLink />}
            {match?.id && mySeat.value === room.owner && <DownloadCsv id={match.id} />}
            <MatchActions />
            <LessonActions room={room} />
            <KeepButton room={room} />
            <LeaveButton />
          </More>
        </>
      }
      action={<NextRace rematch />}
    >
      {match?.over ? (
        <Finale match={match} />
      ) : !ranks && !race.called_off ? (
        <section class="outcome one-side vstack" aria-label={t("Results")}>
          <TogetherOutcome race={race} runs={[...runs.value.values()]} seats={seats.value} />
        </section>
      ) : (
        <div class="interval vstack">
          {isUnderWay &&
            (matchFormatOf(room).eliminates ? (
              <Survivors match={match} />
            ) : (
              <Table match={partners ? { ...match, standings: [] } : match} />
            ))}
          <LastRound race={race} discreet={room.private} />
        </div>
      )}
    </Projector>
  );
}

/** What the class is sent, of all that its host is. */
const ofLeaders = (match: MatchView): MatchView => ({
  ...match,
  standings: match.standings.filter(
    ({ place, points }) => place <= leadersAmong(match.racers) && (points || match.racers === 1),
  ),
});

function Table({ match }: { match: MatchView }) {
  const seats = useRoomStore().seats.value;
  const { teams, standings } = match;
  const best = standings.slice(0, TEAM_LEADERS).filter(({ points }) => points > 0);
  const shown = teams.length ? { ...match, standings: best, racers: best.length } : match;
  // A private room's leaders are followed by a line on the rest.
  const named = shown.standings.length;
  const rows = named < shown.racers ? Math.min(named, LEADERS) + 1 : named;
  const ties = [...teams, ...shown.standings.slice(0, rows)].filter(({ tiebreak }) => tiebreak);
  return (
    <section class="series vstack" aria-label={t("Series")}>
      <h2>
        <Leader match={match} />
      </h2>
      <div class="fitted" style={{ "--rows": rows + teams.length + ties.length / 4 }}>
        <MatchStandings match={shown} seats={seats} leaders={LEADERS} />
      </div>
    </section>
  );
}

function Leader({ match: { teams, standings } }: { match: MatchView }) {
  const seats = useRoomStore().seats.value;
  const [first, level] = championsOf<(typeof teams | typeof standings)[number]>(
    teams.length ? teams : standings,
  );
  if (!first || level) return <>{t("Level at the top")}</>;
  const isNew = first.was !== null && first.was > 1;
  const name =
    "seat" in first ? (
      <Names of={[first]} seats={asPlayed({ standings }, seats)} />
    ) : (
      t("Team {team}", { team: teamOf(first.team).name })
    );
  return isNew ? rich("{name} takes the lead", { name }) : rich("{name} leads the match", { name });
}

function Survivors({ match }: { match: MatchView }) {
  const seats = useRoomStore().seats.value;
  const through = stillIn(match, seats);
  return (
    <section class="series vstack" aria-label={t("Still in")}>
      <h2>
        {through.length === 2
          ? t("Through to the final")
          : t("{count} go through", { count: through.length })}
      </h2>
      <NameWall people={through} widest={3} />
    </section>
  );
}

function LastRound({ race, discreet }: { race: RaceView; discreet: boolean }) {
  const store = useRoomStore();
  const { runs, seats } = asSides([...store.runs.value.values()], store.seats.value);
  const order = ranked(runs);
  const listed = discreet ? leadersOnly(order).filter(isSeen) : order;
  const [winner] = winnersOf(order);
  return (
    <section class="last-round vstack" aria-label={t("Results")}>
      <h2>
        {winner && <Avatar of={seats.get(winner.seat)?.avatar} />}
        <span>
          {race.called_off ? t("The race was called off") : <Headline runs={order} seats={seats} />}
        </span>
      </h2>
      <div class="fitted" style={{ "--rows": listed.length + 0.7 }}>
        {!race.called_off && listed.length > 0 && (
          <Places order={listed} rules={race.rules} seats={seats} you={null} />
        )}
      </div>
      <p class="muted">{endingOf(race, order, seats)}</p>
      <Uncounted race={race} />
    </section>
  );
}

function Finale({ match }: { match: MatchView }) {
  const store = useRoomStore();
  const seats = store.seats.value;
  return (
    <section class="finale vstack" aria-label={t("Results")}>
      <Confetti />
      <h2>
        <Champion match={match} seats={seats} />
      </h2>
      <Podium match={match} seats={seats} runs={[...store.runs.value.values()]} />
      <Awards match={match} seats={seats} />
    </section>
  );
}
