// Who is in the room, and on what terms each will race.

import { useState } from "preact/hooks";
import { isLarge } from "../../../game/track/lanes";
import { KindTag, SignalBars } from "../../../game/track/marks";
import { botLevels } from "../../../game/track/PlayerName";
import { teamOf } from "../../../game/track/teams";
import { isClass } from "../../../net/classes";
import { useRoomStore } from "../../../net/context";
import { dotted, setsOf } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { racersOf } from "../../../platform/i18n/words";
import type { RoomView, SeatView } from "../../../protocol.gen";
import { Avatar } from "../../../ui/Avatar";
import { classes } from "../../../ui/classes";
import { NAME_INPUT } from "../../../ui/fields";
import { Scrolling } from "../../../ui/Scrolling";
import { ManagePerson, Removed, usePowersOver } from "./ManagePerson";
import { Me } from "./Me";
import "./People.css";

/** With more people than this, a name is quicker typed than looked for. */
const SEARCHED_FROM = 30;

const folded = (text: string) => text.normalize("NFKC").toLowerCase();
/** As many as fit side by side on a phone. */
const TILED = 4;
const sitsOut = () => ({
  benched: t("benched"),
  knocked_out: t("out"),
  late: t("waiting"),
  people_only: t("sits this out"),
});

export function People({ room }: { room: RoomView }) {
  const { amHost, amOwner, me, mySeat, seats } = useRoomStore();
  const [managed, setManaged] = useState<number | null>(null);
  const [sought, seek] = useState("");
  // Whoever left is still in the results, and the host may need to take their name out.
  const listed = [...seats.value.values()].filter(
    ({ kind, presence }) => presence !== "left" || (amOwner.value && kind === "human"),
  );
  const crowd = isLarge(listed.length);
  const searches = listed.length > SEARCHED_FROM;
  const text = searches ? folded(sought.trim()) : "";
  // In a crowd, one's own target and team must not be a long scroll away.
  const rank = (seat: SeatView) => (crowd && seat.seat === mySeat.value ? -1 : +!willRace(seat));
  const shown = listed
    .filter(({ name }) => folded(name).includes(text))
    .sort((a, b) => rank(a) - rank(b));
  const sideOf = (seat: SeatView) => (room.teams && willRace(seat) && seat.terms.team) || 0;
  const teams = Array.from({ length: room.teams }, (_, index) => index + 1);
  if (crowd) teams.sort((a, b) => +(b === me.value?.terms.team) - +(a === me.value?.terms.team));
  const subject = listed.find(({ seat }) => seat === managed);

  const list = (team: number) => {
    const members = shown.filter((seat) => sideOf(seat) === team);
    const tiles = (
      <ul class={listed.length > TILED || teams.length ? "chips" : "tiles"}>
        {members.map((seat) => (
          <Person key={seat.seat} seat={seat} room={room} crowd={crowd} onManage={setManaged} />
        ))}
      </ul>
    );
    if (!members.length) return null;
    if (!team) return tiles;
    return (
      <div key={team} class="roster-team" data-color={teamOf(team).color}>
        <h3>{t("{team} team", { team: teamOf(team).name })}</h3>
        {tiles}
      </div>
    );
  };

  return (
    <section class="panel roster stack" aria-label={t("People")}>
      <div class="heading">
        <h2 class="muted">{headcountOf(listed)}</h2>
        {searches && (
          <input
            {...NAME_INPUT}
            aria-label={t("Find a name")}
            placeholder={t("Find a name")}
            value={sought}
            onInput={(event) => seek(event.currentTarget.value)}
          />
        )}
      </div>
      <Scrolling label={t("Everyone here")}>
        {[...teams, 0].map(list)}
        {text && !shown.length && <p class="muted">{t("Nobody here has that name.")}</p>}
      </Scrolling>
      {me.value && <Me seat={me.value} room={room} />}
      <Removed room={room} />
      {subject && amHost.value && <ManagePerson seat={subject} onClose={() => setManaged(null)} />}
    </section>
  );
}

/** Someone who is away counts apart, since the race may well start without them. */
export function headcountOf(seats: readonly SeatView[]) {
  const racers = seats.filter(willRace);
  const here = racers.filter(({ presence }) => presence === "here");
  const [ready, away] = [here.filter((seat) => seat.ready).length, racers.length - here.length];
  return dotted(
    racersOf(here.length),
    ready && t("{count} ready", { count: ready }),
    away && t("{count} away", { count: away }),
  );
}

const willRace = ({ racing, presence }: SeatView) => racing && presence !== "left";

interface PersonProps {
  seat: SeatView;
  room: RoomView;
  crowd: boolean;
  onManage(seat: number): void;
}

function Person({ seat, room, crowd, onManage }: PersonProps) {
  const { mySeat } = useRoomStore();
  const may = usePowersOver(seat);
  const isMe = seat.seat === mySeat.value;
  const isAbsent = !willRace(seat) || seat.presence === "away";
  const isWatching = !seat.racing && seat.presence === "here";
  // A teacher's screen may be mirrored, and a low target would name the slowest pupil.
  const target =
    room.rules.evened && willRace(seat) && (isMe || !isClass(room)) && seat.terms.target;
  const labels = dotted(
    isMe && t("you"),
    seat.seat === room.host && (room.host === room.owner ? t("host") : t("stand-in host")),
    seat.seat === room.owner && room.host !== room.owner && t("owner"),
    seat.level && botLevels()[seat.level].toLowerCase(),
    seat.presence === "away" && t("away"),
    seat.presence === "left" && t("left"),
    seat.sits_out ? sitsOut()[seat.sits_out] : isWatching && t("watching"),
    seat.racing && seat.terms.hints && !room.rules.hints && t("hints"),
  );
  // A class is not told who has the fewest.
  const points = !crowd && seat.points;
  return (
    <li class={classes("person hstack", { ready: seat.ready, absent: isAbsent, mine: isMe })}>
      <Avatar of={seat.avatar} />
      <div>
        <bdi translate={false}>{seat.name}</bdi>
        <KindTag seat={seat} />
        <SignalBars seat={seat} />
        <p>
          {target && <b>{setsOf(target)}</b>}
          {labels && <span>{labels}</span>}
          {!!points && <span>{t("{points, plural, one{# pt} other{# pts}}", { points })}</span>}
        </p>
        {seat.ready && <span class="unseen">{t("ready")}</span>}
      </div>
      {(may.all || may.handOver || may.remove) && (
        <button
          type="button"
          class="bare cover"
          aria-label={isMe ? t("Your own terms") : t("Manage {name}", { name: seat.name })}
          aria-haspopup="dialog"
          onClick={() => onManage(seat.seat)}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M12 6v.1M12 12v.1M12 18v.1" />
          </svg>
        </button>
      )}
    </li>
  );
}
