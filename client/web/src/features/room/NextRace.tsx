// The buttons that lead to the next race, which depend on who is looking.

import { useState } from "preact/hooks";
import { botLevels } from "../../game/track/PlayerName";
import { useClient, useRoomStore } from "../../net/context";
import { useRoomMoves } from "../../net/roomMoves";
import { t } from "../../platform/i18n/i18n";
import { undoable, waitingAction } from "../../platform/undo";
import { type AddBot, FORMATS, type RoomView } from "../../protocol.gen";
import { useCommand } from "../../ui/useCommand";
import { EndLesson, LessonButtons, Register, useLessonIsDone } from "../classes/Lesson";
import { matchFormatOf } from "../match/round";
import "./NextRace.css";

export function TakeSeat({ primary = true }) {
  const { room } = useRoomStore();
  const { goToRoom } = useRoomMoves();
  const { savedName } = useClient().identity;
  const { code = "", kind, locked } = room.value ?? {};
  const sit = () => goToRoom({ type: "join", code, name: savedName() });
  return (
    kind === "hosted" &&
    !locked && (
      <button type="button" class={primary ? "primary" : "quiet"} onClick={sit}>
        {t("Take a seat")}
      </button>
    )
  );
}

/**
 * The screen's primary button. The host's press starts the race, and anyone else's tells the host
 * that they are ready. `rematch` is for a screen that shows the last race's results.
 */
export function NextRace({ rematch }: { rematch: boolean }) {
  const { amHost, amOwner, match, me, room } = useRoomStore();
  const send = useCommand();
  const lessonIsDone = useLessonIsDone();
  const seat = me.value;
  if (!seat) return <TakeSeat />;
  if (rematch && lessonIsDone) return <EndLesson code={room.value?.code ?? ""} primary />;
  const { played = 0, over = false } = match.value ?? {};
  const openEnded = !matchFormatOf(room.value).hasEnd;
  const again = rematch && openEnded && !over && t("Rematch");
  if (amHost.value) {
    const anew = over && amOwner.value;
    const first = played && !openEnded && !over ? t("Next round") : t("Start race");
    // A start must not overtake an action that can still be undone.
    const waits = !!waitingAction.value;
    const go = () =>
      anew
        ? undoable(t("Resetting the score"), () => send({ type: "new_match" }))
        : send({ type: "start" });
    return (
      <button type="button" class="primary" aria-disabled={waits} onClick={() => waits || go()}>
        {anew ? t("New match") : again || first}
      </button>
    );
  }
  if (seat.sits_out) return null;
  if (!seat.racing) {
    const takePart = async () =>
      (await send({ type: "take_part", racing: true })) && send({ type: "ready", ready: true });
    return (
      <button type="button" class="primary" onClick={takePart}>
        {t("Count me in")}
      </button>
    );
  }
  return (
    <button
      type="button"
      class={seat.ready ? "on" : "primary"}
      aria-pressed={seat.ready}
      onClick={() => send({ type: "ready", ready: !seat.ready })}
    >
      {again || t("Ready")}
    </button>
  );
}

function Undoable(props: { label: string; doing: string; type: "end_match" | "new_match" }) {
  const { label, doing, type } = props;
  const send = useCommand();
  return (
    <button type="button" onClick={() => undoable(doing, () => send({ type }))}>
      {label}
    </button>
  );
}

const NewMatch = () => (
  <Undoable label={t("New match")} doing={t("Resetting the score")} type="new_match" />
);

/** Under a result's More. On the podium `End the lesson` has traded places with `New match`. */
export function LessonActions({ room }: { room: RoomView }) {
  const { amOwner } = useRoomStore();
  if (!useLessonIsDone()) return <LessonButtons room={room} />;
  return (
    <>
      {amOwner.value && <NewMatch />}
      <Register code={room.code} />
    </>
  );
}

/** The owner's two ways out of a match that is under way: to its podium, or to a clean score. */
export function MatchActions() {
  const { amOwner, match, race } = useRoomStore();
  if (!amOwner.value || !match.value?.played || match.value.over) return null;
  return (
    race.value?.phase === "over" && (
      <>
        <Undoable label={t("End match")} doing={t("Ending the match")} type="end_match" />
        <NewMatch />
      </>
    )
  );
}

export function BotAdder() {
  const send = useCommand();
  const [level, setLevel] = useState<AddBot["level"]>("medium");
  const rules = useRoomStore().room.value?.rules;
  if (rules && FORMATS[rules.format].partners) return null;
  return (
    <span class="joined">
      <button type="button" data-repeats onClick={() => send({ type: "add_bot", level })}>
        {t("Add a bot")}
      </button>
      <select
        aria-label={t("Bot level")}
        value={level}
        onChange={(event) => setLevel(event.currentTarget.value as AddBot["level"])}
      >
        {Object.entries(botLevels()).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </span>
  );
}
