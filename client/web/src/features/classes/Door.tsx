// What a device gets of a class before it has a name: the list to tap, or a wait for the lesson.

import { useEffect, useState } from "preact/hooks";
import { setTapped } from "../../net/classes";
import { useSession } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { type ApiError, reasonOf } from "../../platform/i18n/errors";
import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { MAX_NAME_LENGTH, type Roll } from "../../protocol.gen";
import { NotFound } from "../../ui/ErrorScreen";
import { Form } from "../../ui/Form";
import { NAME_INPUT } from "../../ui/fields";
import { Loading, Screen } from "../../ui/Screen";
import { showError } from "../../ui/toast";
import { titleOfRoom } from "../group/Keep";
import { isGone } from "./forgetting";
import { Named } from "./words";

const ASKED_EVERY = 3000;

const AT_THE_DOOR = ["who_are_you", "name_freed", "no_lesson", "lesson_ended"];
export const leadsToDoor = (error?: ApiError | null) => AT_THE_DOOR.includes(error?.key ?? "");

interface Props {
  code: string;
  seated: boolean;
  /** Tries to get in again. */
  knock(): void;
}

export function Door({ code, seated, knock }: Props) {
  const session = useSession();
  const [wasOver] = useState(session.error.value?.key === "lesson_ended");
  const [tries, setTries] = useState(0);
  const { answer: roll, error } = useQuery({ type: "get_roll", code }, { refresh: tries });
  useEffect(() => {
    // To go on asking after a class that has gone would count as guessing codes.
    if (isGone(error) || !(roll || error)) return;
    const timer = setTimeout(() => setTries((count) => count + 1), ASKED_EVERY);
    return () => clearTimeout(timer);
  }, [roll, error]);
  const needsNoTap = !!roll && (!!roll.yours || !seated);
  useEffect(() => void (needsNoTap && !session.memberOf() && knock()), [roll]);
  const enter = () => {
    setTapped(code);
    knock();
  };
  const tap = (pupil: string) =>
    session.ask({ type: "tap_name", code, pupil }).then(enter, (refusal) => {
      showError(refusal);
      setTries((count) => count + 1);
    });
  if (error)
    return isGone(error) ? <NotFound reason={reasonOf(error)} /> : <Wait isOver={wasOver} />;
  if (!roll || needsNoTap) return <Loading />;
  return (
    <Screen kind="page" title={titleOfRoom(roll)}>
      <div class="door stack">
        <h2 id="who">{t("Who are you?")}</h2>
        <Names roll={roll} onTap={tap} />
        {roll.self_add ? (
          <AddName
            onAdd={(name) => session.ask({ type: "add_own_name", code, name }).then(enter)}
          />
        ) : (
          <p class="muted">{t("If your name is missing or in use, ask your teacher.")}</p>
        )}
      </div>
    </Screen>
  );
}

const Names = ({ roll, onTap }: { roll: Roll; onTap(pupil: string): void }) => (
  <ul class="pupils" aria-labelledby="who">
    {roll.pupils.map(({ id, face, taken }) => (
      <li key={id}>
        <button type="button" disabled={taken} onClick={() => onTap(id)}>
          <Named face={face} />
          {taken && <small aria-hidden="true">{t("in use")}</small>}
        </button>
      </li>
    ))}
  </ul>
);

function AddName({ onAdd }: { onAdd(name: string): Promise<unknown> }) {
  const [name, setName] = useState("");
  return (
    <div class="panel">
      <Form action={t("Add my name")} disabled={!name.trim()} onSubmit={() => onAdd(name)}>
        <label class="field hstack name">
          {t("First name")}
          <input
            {...NAME_INPUT}
            maxLength={2 * MAX_NAME_LENGTH}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
      </Form>
    </div>
  );
}

const Wait = ({ isOver }: { isOver: boolean }) => (
  <Screen kind="page" title="Attribute Match">
    <section class="panel problem stack">
      <h2>{isOver ? t("The lesson is over") : t("Waiting for your teacher")}</h2>
      <p role="status">{t("This page goes on by itself when the next lesson starts.")}</p>
      <a class="button" href={pathTo("home")}>
        {t("Play on my own")}
      </a>
    </section>
  </Screen>
);
