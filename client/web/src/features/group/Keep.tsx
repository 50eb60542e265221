// Keeping a room, and what its members are told of that.

import { useEffect, useRef, useState } from "preact/hooks";
import { isClass, isPupil } from "../../net/classes";
import { useRoomStore, useSession } from "../../net/context";
import { isolated, t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { ownStored } from "../../platform/storage/players";
import { keepStorage, matching } from "../../platform/storage/storage";
import type { RoomView } from "../../protocol.gen";
import { MAX_TITLE_LENGTH } from "../../protocol.gen";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { showToast } from "../../ui/toast";

/** The ids of the rooms that this player was told about, the latest first. */
const told = ownStored("localStorage", "kept-told", matching(/./));
const TOLD_LENGTH = 1000;

export const titleOfRoom = ({ title }: { title: string }) =>
  title ? isolated(title) : t("Our room");

/** The way to a kept room's page, or for the owner of any other room the way to keep it. */
export function KeepButton({ room }: { room: RoomView }) {
  const { me, mySeat } = useRoomStore();
  const { ask } = useSession();
  const [asking, setAsking] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  if (mySeat.value === null || room.kind !== "hosted" || isPupil(me.value, room)) return null;
  if (room.kept)
    return (
      <a class="button" href={pathTo("kept", room.kept)}>
        {isClass(room) ? t("Class page") : t("Room page")}
      </a>
    );
  if (room.owner !== mySeat.value || room.public) return null;
  const keep = async (title: string) => {
    const list = button.current?.closest("dialog");
    await ask({ type: "keep_room", code: room.code, title });
    keepStorage();
    setAsking(false);
    list?.close();
  };
  return (
    <>
      <button ref={button} type="button" aria-haspopup="dialog" onClick={() => setAsking(true)}>
        {t("Keep this room")}
      </button>
      {asking && (
        <Dialog title={t("Keep this room")} onClose={() => setAsking(false)}>
          <p>
            {t("It keeps its code, members, settings and paces for a year after the last visit.")}{" "}
            {sharingNotice()}
          </p>
          <TitleForm action={t("Keep it")} onSubmit={keep} />
        </Dialog>
      )}
    </>
  );
}

interface TitleProps {
  action: string;
  initial?: string;
  onSubmit(title: string): Promise<unknown>;
}

export function TitleForm({ action, initial = "", onSubmit }: TitleProps) {
  const [typed, setTyped] = useState(initial);
  return (
    <Form
      action={action}
      disabled={!!initial && typed === initial}
      onSubmit={() => onSubmit(typed)}
    >
      <TitleField value={typed} onInput={setTyped} />
    </Form>
  );
}

interface FieldProps {
  value: string;
  placeholder?: string;
  onInput(title: string): void;
}

export const TitleField = ({ onInput, ...shown }: FieldProps) => (
  <label class="field hstack name">
    {t("Title")}
    <input
      {...shown}
      maxLength={MAX_TITLE_LENGTH}
      dir="auto"
      autocomplete="off"
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  </label>
);

export const sharingNotice = () =>
  t("The owner sees everyone's daily puzzle times, and members see the best.");

/** Tells each member once, as soon as they are one and no race is on. */
export function KeptNotice({ room }: { room: RoomView }) {
  const kept = !isClass(room) && room.kept;
  const isMember = useRoomStore().mySeat.value !== null;
  const isRaceOn = (useRoomStore().race.value?.phase ?? "over") !== "over";
  useEffect(() => {
    if (!kept || !isMember || isRaceOn || told.get().includes(kept)) return;
    told.set(`${kept} ${told.get()}`.slice(0, TOLD_LENGTH));
    showToast(t("Members may see your daily puzzle times."));
  }, [kept, isMember, isRaceOn]);
  return null;
}
