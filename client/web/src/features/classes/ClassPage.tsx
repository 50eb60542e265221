// A class's page: all of it for a teacher, and only their own things for a pupil.

import { useEffect, useState } from "preact/hooks";
import { Hero } from "../../game/review/Hero";
import { useQuery } from "../../net/hooks";
import { openRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import type { ClassPage as Page } from "../../protocol.gen";
import { Loading, Screen } from "../../ui/Screen";
import { RecoveryPanel } from "../devices/Recovery";
import { titleOfRoom } from "../group/Keep";
import { SharedBests } from "../group/SharedBests";
import { HomeworkList } from "../homework/HomeworkList";
import { SetHomework } from "../homework/SetHomework";
import { useClassHomework } from "../homework/useClassHomework";
import { Findings } from "../progress/Findings";
import { cameFromRoom, EndLesson } from "./Lesson";
import { Manage } from "./Manage";
import { Pupils } from "./Pupils";
import { StartLesson } from "./StartLesson";
import { hasLesson, type OwnClass, useClassPage } from "./useClassPage";
import { nameOf } from "./words";

export function ClassPage({ code }: { code: string }) {
  const own = useClassPage(code);
  if (!own) return <Loading />;
  return own.page.room.role === "teacher" ? <ForTeacher own={own} /> : <ForPupil page={own.page} />;
}

function ForTeacher({ own }: { own: OwnClass }) {
  const { page, code } = own;
  const homework = useClassHomework(code);
  const isOpen = hasLesson(page);
  const { answer: groupPage } = useQuery({ type: "get_room_page", code }, { refresh: isOpen });
  const footer = (
    <>
      {isOpen && <EndLesson code={code} send={own.change} />}
      <StartLesson code={code} isOpen={isOpen} />
    </>
  );
  return (
    <Screen
      kind="wide"
      title={titleOfRoom(page.room)}
      corner={<Manage own={own} />}
      footer={footer}
    >
      <div class="column">
        <div class="row wraps">
          <SetHomework homework={homework} />
          <a class="button" href={pathTo("progress", page.room.id)}>
            {t("Progress")}
          </a>
          <a class="button" href={pathTo("cards", page.room.id)}>
            {t("Print cards")}
          </a>
        </div>
        <Lead own={own} />
        <SharedBests page={groupPage} />
      </div>
      <div class="column">
        <RecoveryPanel>
          {t("A browser can forget you, and your class with you. A recovery link brings it back.")}
        </RecoveryPanel>
        {!!homework.answer?.total && <HomeworkList homework={homework} />}
        <section class="panel stack" aria-label={t("Pupils")}>
          <Pupils own={own} />
        </section>
      </div>
    </Screen>
  );
}

/** Who needs help. That takes a press wherever the page may be on the projector. */
function Lead({ own: { page, code } }: { own: OwnClass }) {
  const [isAsked, setAsked] = useState(false);
  useEffect(
    () => () => {
      cameFromRoom.value = false;
    },
    [],
  );
  const refresh = [hasLesson(page), ...page.pupils.map((each) => each.id + nameOf(each))].join();
  const progress = useQuery({ type: "get_progress", code }, { refresh }).answer;
  if (!progress) return null;
  if (!progress.weeks.length)
    return (
      <p class="panel">
        {t(
          "Start a lesson and put it on the projector. Pupils scan the code and tap their names. Afterwards, this page shows who needs help.",
        )}
      </p>
    );
  if (isAsked || !(hasLesson(page) || cameFromRoom.value))
    return <Findings progress={progress} code={code} />;
  return (
    <div class="panel stack">
      <p>{t("The class may be looking at this screen.")}</p>
      <button type="button" onClick={() => setAsked(true)}>
        {t("Show who needs help")}
      </button>
    </div>
  );
}

function ForPupil({ page }: { page: Page }) {
  const [me] = page.pupils;
  const isOpen = hasLesson(page);
  return (
    <Screen kind="page" title={titleOfRoom(page.room)}>
      <section class="panel problem stack">
        {me && <Hero face={me.face.avatar} headline={<bdi translate={false}>{nameOf(me)}</bdi>} />}
        {isOpen && (
          <button type="button" class="primary" onClick={() => openRoom(page.room.code)}>
            {t("Join the lesson")}
          </button>
        )}
        <a class={isOpen ? "button" : "button primary"} href={pathTo("homework")}>
          {t("Homework")}
        </a>
        <a class="button" href={pathTo("stats")}>
          {t("My stats")}
        </a>
      </section>
    </Screen>
  );
}
