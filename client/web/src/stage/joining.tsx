// How to get into the room, for those who read it off a wall.

import type { RoomView } from "../protocol.gen";
import { Qr, withoutScheme } from "../room/Invite";
import { roomPath } from "../state/navigation";
import { usePublicUrl } from "../ui/share";

function useAddresses({ code }: RoomView) {
  const publicUrl = usePublicUrl();
  return { site: withoutScheme(publicUrl("")), link: publicUrl(roomPath(code, true)) };
}

export function JoinBoard({ room }: { room: RoomView }) {
  const { link } = useAddresses(room);
  return (
    <section class="join-board" aria-label="Invite">
      {room.hide_code ? (
        <p class="muted">The host has hidden the room code.</p>
      ) : (
        <>
          <div>
            <p class="muted">{room.locked ? "The room is locked. Watch at" : "Join at"}</p>
            <p class="join-address" translate={false}>
              {withoutScheme(link)}
            </p>
            <strong translate={false}>{room.code}</strong>
          </div>
          <Qr text={link} />
        </>
      )}
    </section>
  );
}

/** The same along the foot, for latecomers. */
export function JoinLine({ room }: { room: RoomView }) {
  const { site, link } = useAddresses(room);
  if (room.kind !== "hosted" || room.hide_code || room.locked) return null;
  return (
    <>
      <Qr text={link} />
      <p class="join-line">
        Join at <b translate={false}>{site}</b> with <strong translate={false}>{room.code}</strong>
      </p>
    </>
  );
}
