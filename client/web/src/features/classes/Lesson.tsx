// A teacher's parts of a class's room: who has yet to come, the register, and the lesson's end.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { isTeacher } from "../../net/classes";
import { useRoomStore, useSession } from "../../net/context";
import type { Query } from "../../net/session";
import { rich, t } from "../../platform/i18n/i18n";
import { listOf } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { closeDialogs } from "../../platform/routing/views";
import { undoable } from "../../platform/undo";
import type { RoomView } from "../../protocol.gen";
import { Awaited } from "../../ui/Awaited";
import { Opener } from "../../ui/Dialog";
import { Screen } from "../../ui/Screen";
import { showError } from "../../ui/toast";
import { titleOfRoom } from "../group/Keep";
import { ReportLink } from "../match/actions";
import { Me, mayRename } from "../room/lobby/Me";
import { Pupils } from "./Pupils";
import { StartLesson } from "./StartLesson";
import { useClassPage } from "./useClassPage";
import { nameOf } from "./words";

const MOST_NAMED = 32;

export function useTeaches() {
  const { me, room } = useRoomStore();
  return isTeacher(me.value, room.value);
}

/** Whether this is a teacher whose match is over, and so most likely the lesson. */
export function useLessonIsDone() {
  const { match } = useRoomStore();
  return useTeaches() && !!match.value?.over;
}

interface EndProps {
  code: string;
  primary?: boolean;
  send?(request: Query): Promise<unknown>;
}

export function EndLesson(props: EndProps) {
  const { query } = useSession();
  const { code, primary, send = query } = props;
  function end() {
    closeDialogs(); // Undo would lie behind them.
    undoable(t("Ending the lesson"), () => send({ type: "end_lesson", code }).catch(showError));
  }
  return (
    <button type="button" class={primary ? "primary" : undefined} onClick={end}>
      {t("End the lesson")}
    </button>
  );
}

export const LessonButtons = ({ room }: { room: RoomView }) =>
  useTeaches() && (
    <>
      <Register code={room.code} />
      <EndLesson code={room.code} />
    </>
  );

export const Register = ({ code }: { code: string }) => (
  <Opener face={t("Pupils")} title={t("Pupils")}>
    <AllPupils code={code} />
  </Opener>
);

function AllPupils({ code }: { code: string }) {
  const own = useClassPage(code);
  return own ? <Pupils own={own} /> : <Awaited />;
}

export const NotHere = ({ room }: { room: RoomView }) => useTeaches() && <Absent room={room} />;

function Absent({ room }: { room: RoomView }) {
  const seats = useRoomStore().seats.value;
  const pupils = useClassPage(room.code)?.page.pupils ?? [];
  // By the seats, which are pushed, so that a name moves to the wall at once.
  const absent = pupils.filter(({ face }) => (seats.get(face.seat)?.presence ?? "left") === "left");
  if (!pupils.length) return null;
  const named = absent.slice(0, MOST_NAMED).map((each) => (
    <bdi key={each.id} translate={false}>
      {nameOf(each)}
    </bdi>
  ));
  const count = absent.length - named.length;
  const names = listOf(count ? [...named, t("{count} more", { count })] : named, "narrow");
  return (
    <p class="muted not-here">
      {absent.length ? rich("Not here yet: {names}", { names }) : t("Everyone is here.")}
    </p>
  );
}

/** The class's page was opened from its room, and so perhaps on the projector. */
export const cameFromRoom = signal(false);

/** The room between lessons. The class may still be looking, so this is not yet its page. */
export function NoLesson({ room }: { room: RoomView }) {
  const { match, me } = useRoomStore();
  const seat = me.value;
  // A teacher who came by a colleague's link has not been asked.
  const [isUnnamed] = useState(!!seat?.name_key && room.teachers.length > 1);
  const leaveRoom = () => {
    cameFromRoom.value = true;
  };
  return (
    <Screen kind="page" title={titleOfRoom(room)}>
      <section class="panel problem stack">
        <h2>{t("No lesson is open")}</h2>
        <p>{t("Pupils can come in only during a lesson.")}</p>
        {isUnnamed && seat && mayRename(seat, room) && <Me seat={seat} room={room} asks />}
        <a class="button primary" href={pathTo("kept", room.kept ?? "")} onClick={leaveRoom}>
          {t("Class page")}
        </a>
        <div class="row wraps">
          <Register code={room.code} />
          {!!match.value?.played && <ReportLink />}
          <StartLesson code={room.code} primary={false} stays />
        </div>
      </section>
    </Screen>
  );
}
