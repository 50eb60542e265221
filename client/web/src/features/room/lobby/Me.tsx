// This player's own animal and name in a room.

import { useRef, useState } from "preact/hooks";
import { useClient, useSession } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { MAX_NAME_LENGTH, type RoomView, type SeatView } from "../../../protocol.gen";
import { AvatarButton } from "../../../ui/AvatarPicker";
import { NAME_INPUT } from "../../../ui/fields";
import { showError } from "../../../ui/toast";
import "./Me.css";

const TYPING_PAUSE = 400;

export function Me({ seat, room }: { seat: SeatView; room: RoomView }) {
  const locked = room.names === "locked" && seat.seat !== room.owner;
  const why = room.generated_names
    ? t("Names here are generated. Yours follows your animal.")
    : locked && t("Only the host can change names here.");
  return (
    <div class="me hstack">
      <AvatarButton />
      <NameField seat={seat} fixed={!!why} />
      {why && <small class="muted">{why}</small>}
    </div>
  );
}

function NameField({ seat, fixed }: { seat: SeatView; fixed: boolean }) {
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
        value={draft ?? seat.name}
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
