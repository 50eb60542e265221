// A class's homework on a page of its own, for its teachers.

import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import type { MyRoom } from "../../protocol.gen";
import { Screen } from "../../ui/Screen";
import { WithGroup } from "../group/WithGroup";
import { HomeworkList } from "./HomeworkList";
import { MyHomework } from "./MyHomework";
import { SetHomework } from "./SetHomework";
import { useClassHomework } from "./useClassHomework";

/** `id` is that of the class's page. A pupil who is sent this address gets their own. */
export function ClassHomework({ id }: { id: string }) {
  return (
    <WithGroup id={id} title={t("Homework")}>
      {(room) => (room.role === "teacher" ? <ForTeacher room={room} /> : <MyHomework />)}
    </WithGroup>
  );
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
