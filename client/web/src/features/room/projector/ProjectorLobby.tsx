// The lobby on a projector: how to join and who is here, with the host's settings at the side.

import { useState } from "preact/hooks";
import { Names } from "../../../game/review/Name";
import { isLarge } from "../../../game/track/lanes";
import { useRoomStore } from "../../../net/context";
import { dotted } from "../../../platform/i18n/format";
import { rich, t } from "../../../platform/i18n/i18n";
import type { RoomView, SeatView } from "../../../protocol.gen";
import { classes } from "../../../ui/classes";
import { Opener } from "../../../ui/Dialog";
import { More } from "../../../ui/More";
import { Scrolling } from "../../../ui/Scrolling";
import { LessonButtons, NotHere, useTeaches } from "../../classes/Lesson";
import { SeatAtRisk } from "../../devices/SeatAtRisk";
import { KeepButton, titleOfRoom } from "../../group/Keep";
import { HostAway, LeaveButton } from "../controls";
import { summaryOf } from "../lobby/configure";
import { InviteLinks } from "../lobby/Invite";
import { ManagePerson } from "../lobby/ManagePerson";
import { headcountOf, People } from "../lobby/People";
import { NoPhones, useNoPhones } from "../lobby/reach";
import { Settings } from "../lobby/Settings";
import { BotAdder, MatchActions, NextRace } from "../NextRace";
import { ReactionBar } from "../Reactions";
import { clean } from "./displayPrefs";
import { JoinBoard } from "./joining";
import { NameWall } from "./NameWall";
import { Projector } from "./Projector";
import { isCrowd } from "./wallLayout";
import "./ProjectorLobby.css";

/** With more people than this, the names need some of the room that the QR code has. */
const CLASS = 29;

export function ProjectorLobby({ room, onResults }: { room: RoomView; onResults?: () => void }) {
  const { amHost, amOwner, me, seats } = useRoomStore();
  const teaches = useTeaches();
  const hosts = amHost.value && !clean.value;
  const present = [...seats.value.values()].filter(({ presence }) => presence !== "left");
  return (
    <Projector
      title={
        room.title || (room.kept && me.value)
          ? titleOfRoom(room)
          : amHost.value
            ? t("Room")
            : t("Watching a room")
      }
      subtitle={dotted(summaryOf(room), room.known_deal && t("known deal"))}
      corner={
        room.watching > 0 && (
          <span class="pill">{t("{count} watching", { count: room.watching })}</span>
        )
      }
      controls={
        <>
          {teaches ? (
            <LessonButtons room={room} />
          ) : (
            <>
              {amHost.value ? <BotAdder /> : <ReactionBar />}
              <Opener face={t("Everyone")} title={t("Everyone in the room")}>
                <People room={room} />
              </Opener>
            </>
          )}
          <More>
            {onResults && (
              <button type="button" onClick={onResults}>
                {t("Last results")}
              </button>
            )}
            {teaches && <BotAdder />}
            <MatchActions />
            <KeepButton room={room} />
            <LeaveButton />
          </More>
        </>
      }
      action={<NextRace rematch={false} />}
    >
      <div
        class={classes("gathering vstack", {
          hosted: hosts,
          few: !isLarge(present.length),
          many: room.teams > 0 || present.length > CLASS,
        })}
      >
        <JoinBoard room={room} />
        <Gathered room={room} present={present} manages={hosts && amOwner.value} />
        {hosts && (
          <Scrolling label={t("The host's settings")}>
            <SeatAtRisk />
            <Settings room={room} />
            <div class="panel stack">
              <InviteLinks room={room} />
            </div>
          </Scrolling>
        )}
      </div>
    </Projector>
  );
}

interface GatheredProps {
  room: RoomView;
  present: readonly SeatView[];
  manages: boolean;
}

function Gathered({ room, present, manages }: GatheredProps) {
  const { amHost, nameOf, seats } = useRoomStore();
  const [managed, setManaged] = useState<number | null>(null);
  const noPhones = useNoPhones();
  const racers = present.filter(({ racing }) => racing);
  const benched = present.filter(({ sits_out }) => sits_out === "benched");
  const subject = manages && present.find(({ seat }) => seat === managed);
  return (
    <section class="gathered vstack" aria-label={t("People")}>
      <div class="heading">
        <h2>{headcountOf(present)}</h2>
        {room.rules.evened ? (
          <p class="muted">
            {room.private
              ? t("Your target is on your own screen.")
              : t("Each number is a target in sets.")}
          </p>
        ) : (
          !amHost.value && (
            <p class="muted">
              {rich("{name} starts the race.", { name: <bdi>{nameOf(room.host)}</bdi> })}
            </p>
          )
        )}
      </div>
      <HostAway />
      {racers.length ? (
        <NameWall
          // Whoever has just joined a crowd looks for their name.
          people={isCrowd(racers.length) ? racers.reverse() : racers}
          teams={room.teams}
          terms
          // A low target on a class's wall would name its slowest pupil.
          targets={!room.private}
          onManage={manages ? setManaged : undefined}
        />
      ) : (
        !noPhones && <p class="nobody">{t("Names show here as people join.")}</p>
      )}
      {noPhones && <NoPhones />}
      <NotHere room={room} />
      {benched.length > 0 && (
        <p class="muted benched">
          {rich("On the bench: {names}", { names: <Names of={benched} seats={seats.value} /> })}
        </p>
      )}
      {subject && <ManagePerson seat={subject} onClose={() => setManaged(null)} />}
    </section>
  );
}
