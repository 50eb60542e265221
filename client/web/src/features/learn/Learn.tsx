// The ladder, from cards with two features to Starter and on to Full deck.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { returnTo, roundLeftBy } from "../../game/alone/wayBack";
import { useClient } from "../../net/context";
import { currentRoom } from "../../net/currentRoom";
import { playMode, returnToRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { navigate, remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";
import { QUESTIONS_A_STEP, STARTER_STEP } from "../../protocol.gen";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { Loading, Screen } from "../../ui/Screen";
import { Praise, StepDots } from "./Course";
import { Exercise } from "./Exercise";
import { Ladder } from "./Ladder";
import { useCourse } from "./useCourse";

/** The seat is held through a reload too, so that a start still fetches its racer. */
function useHeldSeat(): boolean {
  const { session, store } = useClient();
  const seat = currentRoom.value?.seated ? currentRoom.value.code : "";
  const [code] = useState(remembered().code ?? (seat === store.room.peek()?.code ? seat : ""));
  const cameFromRoom = code !== "" && code === seat;
  useLayoutEffect(() => {
    const request = { type: "join", code } as const;
    remember({ code });
    if (cameFromRoom && !session.isMemberOf(request)) session.join(request);
  }, []);
  return cameFromRoom;
}

export function Learn() {
  const cameFromRoom = useHeldSeat();
  const { tab } = useClient().identity.credentials();
  const { question, lesson, last, error, ask, onTry, onSolved } = useCourse({});
  const knowsStarter = (question?.passed ?? 0) >= STARTER_STEP;
  useEffect(() => {
    if (knowsStarter) knowsTheGame.value = true;
  }, [knowsStarter]);
  if (error) return <ErrorScreen error={error} onRetry={() => ask()} />;
  if (!question) return <Loading title={t("Learn")} local />;

  const { returns } = remembered();
  const left = roundLeftBy(tab);
  const leave = () => {
    knowsTheGame.value = true;
    if (cameFromRoom) returnToRoom();
    else if (returns) history.back();
    else if (left) returnTo(left);
    else playMode(lesson ? "starter" : "full", 0);
  };
  const reachedStarter = last && question.solved === STARTER_STEP * QUESTIONS_A_STEP;
  const asks = lesson && !reachedStarter;
  const play = lesson ? t("Play Starter") : t("Play Full deck");
  const footer = asks ? (
    <>
      <button type="button" onClick={() => navigate(pathTo("help"), { state: { returns: true } })}>
        {t("How to play")}
      </button>
      <button type="button" onClick={leave}>
        {t("Skip")}
      </button>
    </>
  ) : (
    <>
      <button type="button" onClick={() => ask(lesson ? undefined : 1)}>
        {lesson ? t("Next step") : t("Practise again")}
      </button>
      <button type="button" class="primary" onClick={leave}>
        <svg class="sign" viewBox="0 0 12 12" aria-hidden="true">
          <path d="M2 2l7 4-7 4z" fill="currentColor" />
        </svg>
        &nbsp;
        {cameFromRoom ? t("Back to room") : returns || left ? t("Back to the game") : play}
      </button>
    </>
  );
  const corner = (
    <StepDots of={question}>
      <Ladder question={question} onChoose={ask} />
    </StepDots>
  );
  return (
    <Screen kind="course" title={t("Learn")} corner={corner} footer={footer}>
      {asks ? (
        <Exercise key={lesson.id} lesson={lesson} onTry={onTry} onSolved={onSolved} />
      ) : (
        <Praise headline={t("You can spot a set!")} last={last} />
      )}
    </Screen>
  );
}
