// A room after a race: how it came out, where the match stands, and the way to the next.

import type { VNode } from "preact";
import { Name, Names } from "../../game/review/Name";
import { ReviewButton } from "../../game/review/Parts";
import { RaceReview } from "../../game/review/RaceReview";
import { ChallengeButton, MissedSet } from "../../game/review/Review";
import { isLarge } from "../../game/track/lanes";
import { useRoomStore } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { rich, t } from "../../platform/i18n/i18n";
import { placeOf } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import type { RaceView, RoomView } from "../../protocol.gen";
import { More } from "../../ui/More";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { useCommand } from "../../ui/useCommand";
import { RecoveryOffer, ReportRecovery } from "../devices/Recovery";
import { KeepButton } from "../group/Keep";
import { EvenItOut, ReportLink, useCouldEven, useOwnsReport } from "../match/actions";
import { MatchOutcome } from "../match/MatchOutcome";
import { MatchStandings } from "../match/MatchStandings";
import { NextRound } from "../match/NextRound";
import { isDuel } from "../match/order";
import { RaceOutcome } from "../match/RaceOutcome";
import { matchFormatOf, roundName } from "../match/round";
import { DownloadCsv } from "../report/links";
import { WhyWatching } from "../spectate/WhyWatching";
import { AskName } from "./AskName";
import { HostAway, LeaveButton, Watching } from "./controls";
import { SmallInvite } from "./lobby/Invite";
import { LessonActions, MatchActions, NextRace } from "./NextRace";
import { ReactionBar } from "./Reactions";

// A big race's review costs the server a few milliseconds for each reader.
const REVIEW_GAP = 20;

interface Props {
  room: RoomView;
  race: RaceView;
  onLobby(): void;
}

export function Results({ room, race, onLobby }: Props) {
  const { amHost, match, me, myRun, mySeat, runs, seats } = useRoomStore();
  const publicUrl = usePublicUrl();
  const spread = REVIEW_GAP * (runs.value.size + (me.value ? 0 : room.watching));
  const replay = useQuery({ type: "get_replay", id: race.replay ?? "" }, { spread }).answer;
  // An attempt's replay would show the cards to a friend who has yet to play them.
  const shareLink = () =>
    room.challenge
      ? share(publicUrl(pathTo("challenge", room.challenge)), t("Challenge link copied."))
      : share(publicUrl(pathTo("replay", race.replay ?? "")), t("Replay link copied."));
  const cast = { seats: seats.value, you: mySeat.value };
  const current = match.value;
  const hosted = room.kind === "hosted";
  const isContest = race.round || current?.over;
  const ranks =
    isContest && current?.played && current.racers > 1 && !isDuel(current) ? current : null;
  const alone = useIsAlone();
  const ownsReport = useOwnsReport();
  const evens = useCouldEven() && amHost.value;
  const shares = !race.called_off && (
    <button type="button" onClick={shareLink}>
      {t("Share")}
    </button>
  );
  // One place is in sight between Review and More. Share gives it up to whatever matters more.
  const pressing = alone ? <RaceAlone /> : evens ? <EvenItOut /> : current?.over && <ReportLink />;
  return (
    <Screen
      // The podium is a screen of its own, which starts at the top.
      key={current?.over}
      kind={ranks ? "wide" : "page"}
      title={
        matchFormatOf(room).hasEnd && race.round && !current?.over
          ? roundName(room, race.round, race.racers.length)
          : t("Results")
      }
      corner={<Watching room={room} />}
      footer={
        <>
          {hosted && <Company room={room} />}
          <HostAway />
          <div class="row wraps whole second-actions">
            {!race.called_off && (
              <ReviewButton replay={race.replay} match={current?.id}>
                <RaceReview race={race} runs={[...runs.value.values()]} replay={replay} {...cast} />
                {!!myRun.value?.sets && <MissedSet />}
              </ReviewButton>
            )}
            {pressing || shares}
            <More>
              {room.kind !== "challenge" && <ReactionBar />}
              {hosted && (
                <button type="button" onClick={onLobby}>
                  {amHost.value ? t("Change settings") : t("Lobby")}
                </button>
              )}
              {pressing && shares}
              {replay && room.kind !== "challenge" && <ChallengeButton replay={replay} />}
              {(alone || !current?.over) && <ReportLink />}
              {ranks?.id && room.owner === mySeat.value && <DownloadCsv id={ranks.id} />}
              <MatchActions />
              <LessonActions room={room} />
              <KeepButton room={room} />
              <button type="button" onClick={() => navigate(pathTo("today"))}>
                {t("Daily puzzle")}
              </button>
              {room.kind !== "challenge" && <LeaveButton />}
              {myRun.value && !ownsReport && !isLarge(runs.value.size) && <RecoveryOffer />}
            </More>
          </div>
          {alone ? (
            <button type="button" class="primary" onClick={onLobby}>
              {t("button|Invite")}
            </button>
          ) : (
            <NextAction room={room} />
          )}
        </>
      }
    >
      <section class="outcome vstack" aria-label={t("Results")}>
        {!myRun.value && <WhyWatching />}
        {current?.over ? <MatchOutcome match={current} /> : <RaceOutcome race={race} />}
        {room.challenge && replay?.round && (
          <p>{t("This attempt: {place}.", { place: placeOf(replay.round) })}</p>
        )}
        <AskName last />
        {hosted && <NextRound room={room} race={race} />}
      </section>
      <div class="column aftermath">
        {ownsReport && <ReportRecovery />}
        {ranks && (
          <section class="panel" aria-label={t("Series")}>
            <h3>
              {ranks.over
                ? t("Final standings")
                : t("Standings after round {round}", { round: ranks.played })}
            </h3>
            <MatchStandings match={ranks} {...cast} />
          </section>
        )}
        {myRun.value?.sets === 0 && <MissedSet />}
        {!me.value && <SmallInvite room={room} />}
      </div>
    </Screen>
  );
}

function useOthers() {
  const { mySeat, runs, seats } = useRoomStore();
  const others = [...seats.value.values()].filter(({ seat }) => seat !== mySeat.value);
  const rivals = others.filter(({ seat }) => runs.value.get(seat)?.removed === false);
  const left = rivals.filter(({ kind, presence }) => kind === "human" && presence === "left");
  return { others, rivals, left };
}

/** Whether the reader is a host whose last rival has left. */
function useIsAlone() {
  const { amHost, me } = useRoomStore();
  const { others, left } = useOthers();
  const stays = others.some((seat) => (seat.racing || seat.sits_out) && seat.presence !== "left");
  return amHost.value && !!me.value?.racing && left.length > 0 && !stays;
}

/** Who has gone, and who is waiting for whom. */
function Company({ room }: { room: RoomView }) {
  const { amHost, match, me, seats } = useRoomStore();
  const { others, rivals, left } = useOthers();
  const away = rivals.filter(({ seat, presence }) => presence === "away" && seat !== room.host);
  const ready = amHost.value
    ? others.filter(({ ready, presence }) => ready && presence === "here")
    : [];
  const say = (who: typeof others, words: (values: { names: VNode; count: number }) => VNode) =>
    who.length > 0 && (
      <span>{words({ names: <Names of={who} seats={seats.value} />, count: who.length })} </span>
    );
  const host = <Name seat={room.host} seats={seats.value} />;
  const isRematch = !matchFormatOf(room).hasEnd && !match.value?.over;
  const isGuest = me.value && !amHost.value && seats.value.get(room.host ?? 0)?.presence !== "away";
  return (
    <p class="muted whole small" aria-live="polite">
      {say(left, (who) => rich("{names} {count, plural, one{has} other{have}} left.", who))}
      {say(away, (who) => rich("{names} {count, plural, one{is} other{are}} away.", who))}
      {isRematch
        ? say(ready, (who) =>
            rich("{names} {count, plural, one{wants} other{want}} a rematch.", who),
          )
        : say(ready, (who) => rich("{names} {count, plural, one{is} other{are}} ready.", who))}
      {isGuest && me.value?.ready && <span>{rich("Waiting for {host} to start.", { host })}</span>}
      {isGuest && !me.value?.ready && me.value?.racing && isRematch && (
        <span>{rich("Rematch tells {host} that you are ready.", { host })}</span>
      )}
    </p>
  );
}

function RaceAlone() {
  const send = useCommand();
  return (
    <button type="button" onClick={() => send({ type: "start" })}>
      {t("Race alone")}
    </button>
  );
}

function NextAction({ room: { kind, challenge } }: { room: RoomView }) {
  if (kind === "hosted") return <NextRace rematch />;
  const next = challenge ? pathTo("challenge", challenge) : pathTo("quick");
  return (
    <button type="button" class="primary" onClick={() => navigate(next)}>
      {challenge ? t("See the ranking") : t("Play again")}
    </button>
  );
}
