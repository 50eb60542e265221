// What a race means for the next: the score of two, a knockout's cut, and targets.

import { Name } from "../../game/review/Name";
import { attending } from "../../game/review/standings";
import { useRoomStore } from "../../net/context";
import { setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { listOf, rulesName } from "../../platform/i18n/words";
import type { MatchView, RaceView, RoomView } from "../../protocol.gen";
import { useCouldEven } from "./actions";
import { asPlayed, isDuel, stillIn } from "./order";
import { countedIn, matchFormatOf } from "./round";
import "./NextRound.css";

export function NextRound({ room, race }: { room: RoomView; race: RaceView }) {
  const { match } = useRoomStore();
  const current = race.round ? match.value : null;
  const counted = countedIn(current, race);
  return (
    <div class="panel next-round stack" aria-live="polite">
      {current && !current.over && isDuel(current) && <HeadToHead match={current} />}
      <Uncounted race={race} />
      {matchFormatOf(room).eliminates && counted && !counted.over && <Cut match={counted} />}
      {useCouldEven() && <Offer host={room.host} />}
      {room.rules.evened && <NextTarget race={race} />}
      {room.rules.evened && !room.private && <RivalsTargets />}
      {rulesName(room.rules) !== rulesName({ ...race.rules, evened: room.rules.evened }) && (
        <p>{t("Next: {rules}", { rules: rulesName(room.rules) })}</p>
      )}
    </div>
  );
}

/** A round needs a set, and a rival who was there. */
export function Uncounted({ race }: { race: RaceView }) {
  const { match, room, runs } = useRoomStore();
  if (!race.round || race.called_off) return null;
  if (!match.value || match.value.over || countedIn(match.value, race)) return null;
  if (runs.value.size > 1 && attending(runs.value.values()).length === 1)
    return <p>{t("Only one racer was here, so this round does not count.")}</p>;
  return matchFormatOf(room.value).hasEnd && <p>{t("This round does not count.")}</p>;
}

function HeadToHead({ match }: { match: MatchView }) {
  const { mySeat, seats } = useRoomStore();
  const [you, cast] = [mySeat.value, asPlayed(match, seats.value)];
  const [left, right] = [...match.standings].sort(
    (a, b) => Number(b.seat === you) - Number(a.seat === you),
  );
  return (
    <section class="head-to-head" aria-label={t("Series")}>
      <Name seat={left?.seat} seats={cast} you={you} />{" "}
      <b>
        {left?.points} – {right?.points}
      </b>{" "}
      <Name seat={right?.seat} seats={cast} you={you} />
    </section>
  );
}

function Cut({ match }: { match: MatchView }) {
  const { myRun, mySeat, seats } = useRoomStore();
  const mine = match.standings.find(({ seat }) => seat === mySeat.value);
  const left = stillIn(match, seats.value).length;
  if (!mine) return null;
  if (!mine.out_in) return <b>{left === 2 ? t("You are in the final!") : t("You are through!")}</b>;
  return (
    mine.out_in === match.played && (
      <p>
        <b>
          {myRun.value?.absent
            ? t("You are out of this match.")
            : t("Your knockout ends here. Well played!")}
        </b>{" "}
        {t("Stay to watch and cheer: you are back in for the next match.")}
      </p>
    )
  );
}

function Offer({ host }: { host: number | null }) {
  const { amHost, me, seats } = useRoomStore();
  if (!amHost.value && !me.value?.racing) return null;
  return amHost.value ? (
    <p>{t("For a closer race, give everyone a target that fits their pace.")}</p>
  ) : (
    <p>
      {rich(
        "For a closer race, ask {host} to even it out: everyone gets a target that fits their pace.",
        { host: <Name seat={host} seats={seats.value} /> },
      )}
    </p>
  );
}

function RivalsTargets() {
  const { mySeat, seats } = useRoomStore();
  const racers = [...seats.value.values()].filter(
    ({ racing, presence }) => racing && presence !== "left",
  );
  const targets = racers.flatMap(({ seat, name, terms: { target } }) =>
    seat === mySeat.value || !target ? (
      []
    ) : (
      <span key={seat}>
        <bdi>{name}</bdi>: {setsOf(target)}
      </span>
    ),
  );
  return <p class="muted">{listOf(targets, "narrow")}</p>;
}

function NextTarget({ race }: { race: RaceView }) {
  const { me, myRun, room } = useRoomStore();
  const next = me.value?.racing && me.value.terms.target;
  const last = myRun.value?.terms.target;
  if (!next) return !race.rules.evened && <p>{t("The next race is evened out.")}</p>;
  const sets = setsOf(next);
  if (!race.rules.evened)
    return <p>{t("The next race is evened out. Your target is {sets}.", { sets })}</p>;
  const [before, after] = [race.rules, room.value?.rules];
  const comparable = last && before.mode === after?.mode && before.seconds === after.seconds;
  if (!comparable) return <p>{t("Next time your target is {sets}.", { sets })}</p>;
  if (next === last) return <p>{t("Next time your target is {sets} again.", { sets })}</p>;
  return next > last ? (
    <p>{t("Next time your target is {sets}, up from {last}.", { sets, last })}</p>
  ) : (
    <p>{t("Next time your target is {sets}, down from {last}.", { sets, last })}</p>
  );
}
