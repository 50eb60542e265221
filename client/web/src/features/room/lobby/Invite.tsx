// How others get in: the code, a QR code, the address in words, and links to share.

import { isClass } from "../../../net/classes";
import { useRoomStore } from "../../../net/context";
import { useNow, useQuery } from "../../../net/hooks";
import { roomPath } from "../../../net/navigation";
import { rich, t } from "../../../platform/i18n/i18n";
import { pathTo } from "../../../platform/routing/routes";
import type { RoomView } from "../../../protocol.gen";
import { Opener } from "../../../ui/Dialog";
import { Qr } from "../../../ui/Qr";
import { share, usePublicUrl } from "../../../ui/share";
import { askingToJoin, ShareInvite } from "../../group/Newcomers";
import { LoopbackNotice } from "./reach";
import "./Invite.css";

const REFRESH_EVERY = 10_000;

export const withoutScheme = (url: string) => url.replace(/^https?:\/\//, "");

export function Invite({ room }: { room: RoomView }) {
  const invite = usePublicUrl()(roomPath(room.code, true));
  return (
    <section class="panel invite" aria-label={t("Invite")}>
      {room.hide_code ? (
        <p class="muted">{t("The host has hidden the room code.")}</p>
      ) : (
        <>
          <div class="code">
            <p class="muted">{t("Room code")}</p>
            <strong translate={false}>{room.code}</strong>
            <p class="address ltr" translate={false}>
              {withoutScheme(invite)}
            </p>
          </div>
          <Qr text={invite} />
        </>
      )}
      <InviteLinks room={room} />
    </section>
  );
}

/** The buttons that share the links, and what would keep someone from using them. */
export function InviteLinks({ room }: { room: RoomView }) {
  const { amHost, amOwner } = useRoomStore();
  const publicUrl = usePublicUrl();
  const invite = publicUrl(roomPath(room.code, true));
  return (
    <>
      <div class="row wraps">
        {/* A class's invitation would make a teacher. */}
        {room.kept && amOwner.value && !isClass(room) ? (
          <OwnersInvite code={room.code} />
        ) : (
          <ShareInvite code={room.code} />
        )}
        <button
          type="button"
          onClick={() => share(publicUrl(roomPath(room.code, false)), t("Watch link copied."))}
        >
          {t("Watch link")}
        </button>
      </div>
      {room.locked && (
        <p class="notice">
          {room.spectators === "nothing"
            ? t("The room is locked to newcomers.")
            : t("The room is locked: newcomers can only watch.")}
        </p>
      )}
      {amHost.value && <LoopbackNotice link={invite} />}
    </>
  );
}

/** The secret goes only into the shared link, never onto a screen that a class can see. */
function OwnersInvite({ code }: { code: string }) {
  const refresh = Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY);
  const page = useQuery({ type: "get_room_page", code }, { refresh }).answer;
  if (!page)
    return (
      <button type="button" disabled>
        {t("Share invite")}
      </button>
    );
  return (
    <>
      {page.requests.length > 0 && (
        <a class="button" href={pathTo("kept", page.room.id)}>
          {askingToJoin(page.requests.length)}
        </a>
      )}
      <ShareInvite code={code} invitation={page.invitation} />
    </>
  );
}

export const InviteButton = ({ room }: { room: RoomView }) => (
  <Opener face={t("button|Invite")} title={t("Invite someone")}>
    <Invite room={room} />
  </Opener>
);

/** The same in a corner, for a screen that a class can see during a race. */
export function SmallInvite({ room }: { room: RoomView }) {
  const publicUrl = usePublicUrl();
  return (
    room.kind === "hosted" &&
    !room.hide_code &&
    !room.locked && (
      <div class="small-invite hstack">
        <Qr text={publicUrl(roomPath(room.code, true))} />
        <p class="muted">
          {rich("Scan to join, or enter {code} at {site}", {
            code: <b translate={false}>{room.code}</b>,
            site: <bdi>{withoutScheme(publicUrl(""))}</bdi>,
          })}
        </p>
      </div>
    )
  );
}
