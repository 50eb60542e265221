// A room between races. The host invites and sets up; everyone else sees who is here, and warms up.

import { useEffect } from "preact/hooks";
import { isClass } from "../../../net/classes";
import { useRoomStore } from "../../../net/context";
import { useNow } from "../../../net/hooks";
import { dotted } from "../../../platform/i18n/format";
import { t } from "../../../platform/i18n/i18n";
import { rulesName } from "../../../platform/i18n/words";
import type { RoomView } from "../../../protocol.gen";
import { More } from "../../../ui/More";
import { Screen } from "../../../ui/Screen";
import { LessonButtons, NotHere } from "../../classes/Lesson";
import { SeatAtRisk } from "../../devices/SeatAtRisk";
import { KeepButton, sharingNotice, titleOfRoom } from "../../group/Keep";
import { matchFormatOf, roundName } from "../../match/round";
import { WhyWatching } from "../../spectate/WhyWatching";
import { HostAway, LeaveButton, Watching } from "../controls";
import { BotAdder, MatchActions, NextRace } from "../NextRace";
import { ReactionBar } from "../Reactions";
import { summaryOf } from "./configure";
import { Invite, InviteButton } from "./Invite";
import { nameAskedIn, OnlyWatch } from "./Me";
import { People } from "./People";
import { NoPhones, useNoPhones } from "./reach";
import { Settings } from "./Settings";
import { howToShare } from "./Teamwork";
import { WarmUp } from "./WarmUp";
import "./Lobby.css";

interface Props {
  room: RoomView;
  onResults?: () => void;
}

export function Lobby({ room, onResults }: Props) {
  const { amHost, me, nameOf } = useRoomStore();
  const noPhones = useNoPhones();
  useEffect(() => {
    if (me.value) nameAskedIn.set(room.code);
  }, [room.code, !me.value]);
  if (room.starts_by !== null) return <QuickLobby room={room} startsBy={room.starts_by} />;
  const hosts = amHost.value;
  const owner = room.owner ?? room.host;
  // One tree for both, so that a name being typed survives a change of host.
  return (
    <Screen
      kind={hosts ? "wide lobby" : "wide lobby guest"}
      title={
        room.title || (room.kept && me.value)
          ? titleOfRoom(room)
          : hosts
            ? t("Your room")
            : owner
              ? t("{name}'s room", { name: nameOf(owner) })
              : t("Room")
      }
      corner={
        <>
          <Watching room={room} />
          {!hosts && !room.hide_code && (
            <code class="pill" title={t("Room code")}>
              {room.code}
            </code>
          )}
        </>
      }
      footer={
        <>
          <HostAway />
          {isClass(room) ? (
            <LessonButtons room={room} />
          ) : hosts ? (
            <BotAdder />
          ) : (
            <InviteButton room={room} />
          )}
          <NextRace rematch={false} />
        </>
      }
    >
      <div class="column invites">{hosts && <Invite room={room} />}</div>
      <div class="gathers">
        <div class="column">
          <WhyWatching />
          <SeatAtRisk />
          <People room={room} />
          {noPhones && <NoPhones />}
          <NotHere room={room} />
          <NextRound room={room} />
        </div>
        {!hosts && (
          <WarmUp
            key={room.rules.mode}
            mode={room.rules.mode}
            prompt={t("Warm up until {name} starts the race.", { name: nameOf(room.host) })}
          />
        )}
      </div>
      <div class="column">
        {hosts ? (
          <Settings room={room} />
        ) : (
          <div class="panel own-part">
            <OnlyWatch />
          </div>
        )}
        {room.kept && me.value && !isClass(room) && <p class="notice">{sharingNotice()}</p>}
        <ReactionBar />
        <div class="row wraps">
          {onResults && (
            <button type="button" onClick={onResults}>
              {t("Last results")}
            </button>
          )}
          <More>
            {hosts && isClass(room) && <BotAdder />}
            <MatchActions />
            <KeepButton room={room} />
            <LeaveButton />
          </More>
        </div>
      </div>
    </Screen>
  );
}

/** The race in a line. The host has the settings for that, and needs only the round. */
function NextRound({ room }: { room: RoomView }) {
  const { amHost, match } = useRoomStore();
  const { played = 0, over = false } = match.value ?? {};
  const { hasEnd } = matchFormatOf(room);
  const isNumbered = hasEnd && played > 0 && !over;
  const words = dotted(
    isNumbered && roundName(room, played + 1),
    !amHost.value && summaryOf(isNumbered ? { ...room, rounds: 0 } : room),
    !amHost.value && room.known_deal && t("known deal"),
  );
  const how = !amHost.value && howToShare(room.rules);
  return (
    !!words && (
      <p class="summary">
        {words}
        {how && <small>{how}</small>}
      </p>
    )
  );
}

function QuickLobby({ room, startsBy }: { room: RoomView; startsBy: number }) {
  const left = Math.max(1, Math.ceil((startsBy - useNow(1000, startsBy)) / 1000));
  return (
    <Screen kind="page" title={t("Quick race")} corner={<Watching room={room} />}>
      <section class="panel problem stack">
        <h2>{t("Looking for racers… {seconds}", { seconds: left })}</h2>
        <p class="muted">
          {t("{rules}. Bots take any empty seats.", { rules: rulesName(room.rules) })}
        </p>
      </section>
      <SeatAtRisk />
      <People room={room} />
      <LeaveButton />
    </Screen>
  );
}
