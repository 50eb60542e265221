// How to get into the room, for those who read it off a wall.

import { roomPath } from "../../../net/navigation";
import { rich, t } from "../../../platform/i18n/i18n";
import type { RoomView } from "../../../protocol.gen";
import { Qr } from "../../../ui/Qr";
import { usePublicUrl } from "../../../ui/share";
import { withoutScheme } from "../lobby/Invite";

function useAddresses({ code }: RoomView) {
  const publicUrl = usePublicUrl();
  return { site: withoutScheme(publicUrl("")), link: publicUrl(roomPath(code, true)) };
}

export function JoinBoard({ room }: { room: RoomView }) {
  const { link } = useAddresses(room);
  return (
    <section class="join-board hstack" aria-label={t("Invite")}>
      {room.hide_code ? (
        <p class="muted">{t("The host has hidden the room code.")}</p>
      ) : room.locked && room.spectators === "nothing" ? (
        <p class="muted">{t("The room is locked to newcomers.")}</p>
      ) : (
        <>
          <div>
            <p class="muted">{room.locked ? t("The room is locked. Watch at") : t("Join at")}</p>
            <p class="join-address ltr" translate={false}>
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
        {rich("Join at {site} with {code}", {
          site: (
            <b class="ltr" translate={false}>
              {site}
            </b>
          ),
          code: <strong translate={false}>{room.code}</strong>,
        })}
      </p>
    </>
  );
}
