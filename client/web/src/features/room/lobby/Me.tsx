// This player's own animal and name in a room, and whether they race.

import { useRef, useState } from "preact/hooks";
import { isClass, isPupil, isTeacher } from "../../../net/classes";
import { useClient, useRoomStore, useSession } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { ownStored } from "../../../platform/storage/players";
import { matching } from "../../../platform/storage/storage";
import { MAX_NAME_LENGTH, type RoomView, type SeatView } from "../../../protocol.gen";
import { AvatarButton } from "../../../ui/AvatarPicker";
import { classes } from "../../../ui/classes";
import { NAME_INPUT, Toggle } from "../../../ui/fields";
import { showError } from "../../../ui/toast";
import { useCommand } from "../../../ui/useCommand";
import { PupilSelf } from "../../classes/PupilSelf";
import "./Me.css";

const TYPING_PAUSE = 400;

/** The room in which this tab has had its chance to give a name. */
export const nameAskedIn = ownStored("sessionStorage", "name-asked", matching(/^\w+$/));

export const mayRename = (me: SeatView, room: RoomView) =>
  !room.generated_names &&
  (isClass(room) ? isTeacher(me, room) : room.names !== "locked" || me.seat === room.owner);

interface Props {
  seat: SeatView;
  room: RoomView;
  /** The field is empty until a name is typed. */
  asks?: boolean;
}

export function Me({ seat, room, asks = false }: Props) {
  if (isPupil(seat, room)) return <PupilSelf code={room.code} />;
  const fixed = !mayRename(seat, room);
  return (
    <div class={classes("me hstack", { "ask-name": asks })}>
      {!asks && <AvatarButton />}
      <NameField seat={seat} fixed={fixed} asks={asks} />
      {fixed && !asks && (
        <small class="muted">
          {room.generated_names
            ? t("Names here are generated. Yours follows your animal.")
            : t("Only the host can change names here.")}
        </small>
      )}
    </div>
  );
}

export function OnlyWatch() {
  const seat = useRoomStore().me.value;
  const send = useCommand();
  if (!seat || seat.sits_out) return null;
  return (
    <Toggle
      label={t("I will only watch")}
      checked={!seat.racing}
      onChange={(watching) => send({ type: "take_part", racing: !watching })}
    />
  );
}

function NameField({ seat, fixed, asks }: { seat: SeatView; fixed: boolean; asks: boolean }) {
  const { command } = useSession();
  const { saveName } = useClient().identity;
  // While someone types, the field is theirs. Otherwise it shows the name that the room has.
  const [draft, setDraft] = useState<string | null>(null);
  const pause = useRef<number | undefined>(undefined);
  // A draft is sent once, or leaving the field would undo the host's reset.
  const unsent = useRef(false);
  const commit = (typed: string) => {
    unsent.current = false;
    clearTimeout(pause.current);
    const name = [...typed.trim()].slice(0, MAX_NAME_LENGTH).join("");
    return command({ type: "rename", name }).then(() => saveName(name), showError);
  };
  const finish = async () => {
    if (draft === null) return;
    if (unsent.current) await commit(draft);
    setDraft((latest) => (latest === draft ? null : latest));
  };
  return (
    <label class="field hstack name">
      <span>{t("Your name")}</span>
      <input
        {...NAME_INPUT}
        value={draft ?? (asks && seat.name_key ? "" : seat.name)}
        placeholder={asks ? t("What should we call you?") : undefined}
        maxLength={2 * MAX_NAME_LENGTH}
        readOnly={fixed}
        enterkeyhint="done"
        onInput={({ currentTarget: { value } }) => {
          setDraft(value);
          unsent.current = true;
          clearTimeout(pause.current);
          pause.current = setTimeout(() => commit(value), TYPING_PAUSE);
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && !event.isComposing && event.currentTarget.blur()
        }
        onBlur={finish}
      />
    </label>
  );
}
