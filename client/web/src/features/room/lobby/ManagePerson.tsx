// What the host can do about one person, and about those who were removed.

import { useState } from "preact/hooks";
import { teamOf } from "../../../game/track/teams";
import { isClass, isPupil } from "../../../net/classes";
import { useRoomStore, useSession } from "../../../net/context";
import { localized } from "../../../net/roomStore";
import type { Request } from "../../../net/session";
import { reasonOf } from "../../../platform/i18n/errors";
import { isolated, t } from "../../../platform/i18n/i18n";
import { undoable } from "../../../platform/undo";
import {
  MAX_NAME_LENGTH,
  type RoomView,
  type SeatView,
  type SetTerms,
} from "../../../protocol.gen";
import { Avatar } from "../../../ui/Avatar";
import { Dialog } from "../../../ui/Dialog";
import { Choice, NAME_INPUT, Toggle } from "../../../ui/fields";
import { showToast } from "../../../ui/toast";
import { useCommand } from "../../../ui/useCommand";
import { SeatActions } from "../../classes/TapActions";
import { TargetChoice, upTo } from "./Targets";

/** What the reader may do about a seat. A stand-in can only hand over, or take back a new bot. */
export function usePowersOver({ seat, kind, presence }: SeatView) {
  const { amHost, amOwner, match, mySeat, race, room } = useRoomStore();
  // Who is in a class is changed on its page.
  const isMember = isClass(room.value) && kind === "human";
  const isOther = amHost.value && seat !== mySeat.value && !isMember;
  const hasRaced = race.value?.racers.includes(seat) && !match.value?.fresh;
  return {
    all: amOwner.value,
    handOver: isOther && kind === "human" && presence === "here",
    remove: isOther && presence !== "left" && (amOwner.value || (kind === "bot" && !hasRaced)),
  };
}

export function ManagePerson({ seat, onClose }: { seat: SeatView; onClose(): void }) {
  const { mySeat, room } = useRoomStore();
  const { command } = useSession();
  const send = useCommand();
  const may = usePowersOver(seat);
  // A toast would lie behind the dialog.
  const [refusal, setRefusal] = useState("");
  const attempt = (request: Request, onDone?: () => void) => {
    setRefusal("");
    command(request).then(onDone, (error) => setRefusal(reasonOf(error)));
  };
  const choice = (label: string, request: Request) => (
    <button type="button" onClick={() => attempt(request, onClose)}>
      {label}
    </button>
  );
  const remove = () =>
    undoable(t("Removing {name}", { name: seat.name }), () =>
      send({ type: "remove", seat: seat.seat }),
    );
  if (!room.value) return null;
  const mayRename =
    may.all && seat.seat !== mySeat.value && seat.kind === "human" && !isClass(room.value);
  return (
    <Dialog title={isolated(seat.name)} onClose={onClose}>
      {may.all && seat.presence !== "left" && (
        <Terms
          seat={seat}
          room={room.value}
          set={(terms) => attempt({ type: "set_terms", seat: seat.seat, ...terms })}
        />
      )}
      {mayRename && !room.value.generated_names && (
        <NameForm
          onSubmit={(name) => attempt({ type: "set_name", seat: seat.seat, name }, onClose)}
        />
      )}
      {refusal && (
        <p class="bad" role="alert">
          {refusal}
        </p>
      )}
      {(mayRename || may.handOver) && (
        <div class="row wraps">
          {mayRename && choice(t("Reset name"), { type: "reset_name", seat: seat.seat })}
          {may.handOver && choice(t("Make host"), { type: "hand_over", seat: seat.seat })}
        </div>
      )}
      {isPupil(seat, room.value) && (
        <SeatActions code={room.value.code} seat={seat.seat} onDone={onClose} />
      )}
      {may.remove && (
        <button type="button" class="danger" onClick={remove}>
          {t("Remove from room")}
        </button>
      )}
    </Dialog>
  );
}

interface TermsProps {
  seat: SeatView;
  room: RoomView;
  set(terms: Omit<SetTerms, "type" | "seq" | "seat">): void;
}

function Terms({ seat, room: { host, rules, teams }, set }: TermsProps) {
  const { team, hints } = seat.terms;
  const ownTeam = seat.by_hand.includes("team");
  const balanced =
    team && !ownTeam ? t("Balanced: {team}", { team: teamOf(team).name }) : t("Balanced");
  return (
    <div class="panel">
      <TargetChoice
        label={t("Target")}
        seat={seat}
        rules={rules}
        onChange={(target) => set({ target })}
      />
      {teams > 0 && (
        <Choice
          label={t("Team")}
          value={(ownTeam && team) || 0}
          onChange={(team) => set({ team })}
          options={[
            { value: 0, label: balanced },
            ...upTo(teams).map((value) => ({ value, label: teamOf(value).name })),
          ]}
        />
      )}
      {seat.kind === "human" && (
        <Toggle
          label={t("Hints for this racer")}
          checked={rules.hints || !!hints}
          note={rules.hints ? t("Everyone has hints in this room.") : undefined}
          onChange={rules.hints ? undefined : (hints) => set({ hints })}
        />
      )}
      {(seat.seat !== host || seat.sits_out === "benched") && (
        <Toggle
          label={t("On the bench")}
          checked={seat.sits_out === "benched"}
          onChange={(benched) => set({ benched })}
        />
      )}
    </div>
  );
}

function NameForm({ onSubmit }: { onSubmit(name: string): void }) {
  const [typed, setTyped] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    if (typed.trim()) onSubmit(typed);
  };
  return (
    <form class="inline" onSubmit={submit}>
      <input
        {...NAME_INPUT}
        aria-label={t("New name")}
        placeholder={t("New name")}
        maxLength={2 * MAX_NAME_LENGTH}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">{t("Rename")}</button>
    </form>
  );
}

/** For the owner alone: everyone who was removed, with the way back in. */
export function Removed({ room }: { room: RoomView }) {
  const { amOwner } = useRoomStore();
  const send = useCommand();
  if (!amOwner.value || !room.removed.length) return null;
  const readmit = async (seat: number, name: string) => {
    if (await send({ type: "readmit", seat })) showToast(t("{name} can join again.", { name }));
  };
  const resetName = async (seat: number) => {
    if (await send({ type: "reset_name", seat })) showToast(t("The name is reset in past rounds."));
  };
  return (
    <details class="removed">
      <summary>{t("{count} removed", { count: room.removed.length })}</summary>
      <ul class="scrolls">
        {room.removed.map(localized).map(({ seat, name, avatar }) => (
          <li key={seat} class="inline">
            <Avatar of={avatar} />
            <bdi class="grows">{name}</bdi>
            <button
              type="button"
              class="quiet"
              aria-label={`${t("Reset name")}: ${name}`}
              onClick={() => resetName(seat)}
            >
              {t("Reset name")}
            </button>
            <button
              type="button"
              class="quiet"
              aria-label={t("Readmit {name}", { name })}
              onClick={() => readmit(seat, name)}
            >
              {t("Readmit")}
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
