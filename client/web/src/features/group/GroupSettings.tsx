// What can be done to a kept room from its page: leaving it, and the owner's changes.

import { useState } from "preact/hooks";
import { useSession } from "../../net/context";
import { currentRoom, setCurrentRoom } from "../../net/currentRoom";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { dateOf } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import type { Member, RoomPage } from "../../protocol.gen";
import { Confirmed } from "../../ui/Confirmed";
import { Dialog } from "../../ui/Dialog";
import { showToast } from "../../ui/toast";
import { Who } from "./Dailies";
import { TitleForm } from "./Keep";

interface Props {
  page: RoomPage;
  onChanged(): void;
}

function RemoveButton({ page: { room }, member: { face }, onChanged }: Props & { member: Member }) {
  const { ask } = useSession();
  return (
    <Confirmed
      label={t("Remove")}
      title={t("Remove {name}", { name: shownName(face.name, face.name_key) })}
      warning={t(
        "They leave this page, and cannot come back unless you readmit them in the lobby.",
      )}
      disabled={room.running}
      run={() => ask({ type: "remove_member", code: room.code, seat: face.seat }).then(onChanged)}
    />
  );
}

function leavingWords(owned: boolean, members: number) {
  if (members === 1) return t("You are its last member, so the room will close.");
  const page = owned
    ? t("You leave its page, and another member becomes its owner.")
    : t("You leave its page, and it leaves your list.");
  return `${page} ${t("Your head-to-head scores come back if you return.")}`;
}

export function GroupSettings({ page, onChanged }: Props) {
  const { room, members, expires_at } = page;
  const { ask } = useSession();
  const [retitling, setRetitling] = useState(false);
  const { code, running } = room;
  const gone = () => {
    if (currentRoom.value?.code === code) setCurrentRoom(null);
    navigate(pathTo("join"), { replace: true });
  };
  const retitle = async (title: string) => {
    await ask({ type: "keep_room", code, title });
    setRetitling(false);
    onChanged();
  };
  const changeCode = async () => {
    const { room: changed } = await ask({ type: "change_code", code });
    showToast(t("The new code is {code}.", { code: changed.code }));
    onChanged();
  };
  return (
    <details class="panel people group-settings">
      <summary>{t("More settings")}</summary>
      <p class="muted small">
        {running
          ? t("A race is on. The room can be changed once it is over.")
          : t("With no further visit, this room is kept until {date}.", {
              date: dateOf(expires_at),
            })}
      </p>
      {room.owned && (
        <ul>
          {members
            .filter(({ face }) => face.seat !== page.you)
            .map((member) => (
              <li key={member.face.seat}>
                <Who member={member} page={page} />
                <RemoveButton page={page} member={member} onChanged={onChanged} />
              </li>
            ))}
        </ul>
      )}
      <div class="row wraps">
        {room.owned && (
          <>
            <button
              type="button"
              class="quiet"
              disabled={running}
              onClick={() => setRetitling(true)}
            >
              {t("Change the title")}
            </button>
            <Confirmed
              label={t("Change the code")}
              warning={t("The old code and its links will let in only those who are members now.")}
              disabled={running}
              run={changeCode}
            />
            <Confirmed
              label={t("Delete the room")}
              warning={t("It goes for every member, for good. Replays and reports stay.")}
              run={() => ask({ type: "delete_room", code }).then(gone)}
            />
          </>
        )}
        <Confirmed
          label={t("Leave for good")}
          warning={leavingWords(room.owned, members.length)}
          disabled={running}
          run={() => ask({ type: "leave_kept_room", code }).then(gone)}
        />
      </div>
      {retitling && (
        <Dialog title={t("Change the title")} onClose={() => setRetitling(false)}>
          <TitleForm action={t("Save")} initial={room.title} onSubmit={retitle} />
        </Dialog>
      )}
    </details>
  );
}
