// Small pieces that every screen of a room shows.

import { useNavigation } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import type { RoomView } from "../../protocol.gen";

export const Watching = ({ room }: { room: RoomView }) =>
  room.watching > 0 && <span class="pill">{t("{count} watching", { count: room.watching })}</span>;

export const LeaveButton = () => (
  <button type="button" class="quiet" onClick={useNavigation().leaveRoom}>
    {t("Leave room")}
  </button>
);
