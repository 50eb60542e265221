// A class's homework on a page of its own, for its teachers.

import { useQuery } from "../../net/hooks";
import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import type { MyRoom } from "../../protocol.gen";
import { ErrorScreen, NotFound } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { HomeworkList } from "./HomeworkList";
import { MyHomework } from "./MyHomework";
import { SetHomework } from "./SetHomework";
import { useClassHomework } from "./useClassHomework";

/** `id` is that of the class's page. A pupil who is sent this address gets their own. */
export function ClassHomework({ id }: { id: string }) {
  const { answer, error } = useQuery({ type: "get_my_rooms" });
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title={t("Homework")} />;
  const room = answer.rooms.find((each) => each.id === id.toUpperCase());
  if (room?.role === "teacher") return <ForTeacher room={room} />;
  return room?.role === "pupil" ? <MyHomework /> : <NotFound />;
}

function ForTeacher({ room }: { room: MyRoom }) {
  const homework = useClassHomework(room.code);
  const footer = (
    <>
      <a class="button" href={pathTo("kept", room.id)}>
        {t("Back to class")}
      </a>
      <SetHomework homework={homework} primary />
    </>
  );
  return (
    <Screen kind="page" title={dotted(t("Homework"), room.title)} footer={footer}>
      <HomeworkList homework={homework} />
    </Screen>
  );
}
