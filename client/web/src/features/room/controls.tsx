// Small pieces that every screen of a room shows.

import { useRoomStore } from "../../net/context";
import { useNavigation } from "../../net/navigation";
import { rich, t } from "../../platform/i18n/i18n";
import type { RoomView } from "../../protocol.gen";

export const Watching = ({ room }: { room: RoomView }) =>
  room.watching > 0 && <span class="pill">{t("{count} watching", { count: room.watching })}</span>;

export function HostAway() {
  const { room, seats } = useRoomStore();
  const host = seats.value.get(room.value?.host ?? 0);
  return (
    host?.presence === "away" && (
      <p class="muted whole" role="status">
        {rich("Waiting for the host, {name}, who is away.", { name: <bdi>{host.name}</bdi> })}
      </p>
    )
  );
}

export const LeaveButton = () => (
  <button type="button" onClick={useNavigation().leaveRoom}>
    {t("Leave room")}
  </button>
);
