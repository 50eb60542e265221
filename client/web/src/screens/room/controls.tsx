// Small pieces that every screen of a room shows.

import type { RoomView } from "../../protocol.gen";
import { useNavigation } from "../../state/navigation";

export const Watching = ({ room }: { room: RoomView }) =>
  room.watching > 0 && <span class="pill">{room.watching} watching</span>;

export const LeaveButton = () => (
  <button type="button" class="quiet" onClick={useNavigation().leaveRoom}>
    Leave room
  </button>
);
