// Small pieces that every screen of a room shows.

import { t } from "../../lib/i18n";
import type { RoomView } from "../../protocol.gen";
import { useNavigation } from "../../state/navigation";

export const Watching = ({ room }: { room: RoomView }) =>
  room.watching > 0 && <span class="pill">{t("{count} watching", { count: room.watching })}</span>;

export const LeaveButton = () => (
  <button type="button" class="quiet" onClick={useNavigation().leaveRoom}>
    {t("Leave room")}
  </button>
);
