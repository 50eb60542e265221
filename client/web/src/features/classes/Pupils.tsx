// A class's pupils for its teachers: a list, and what can be done about each.

import { useState } from "preact/hooks";
import { randomId } from "../../net/identity";
import { dotted } from "../../platform/i18n/format";
import { isolated, t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { MAX_NAME_LENGTH, type Pupil } from "../../protocol.gen";
import { Confirmed } from "../../ui/Confirmed";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { NAME_INPUT } from "../../ui/fields";
import { ClassList, useClassList } from "./ClassList";
import { PairForm, type PupilProps, TapActions } from "./TapActions";
import { hasLesson, type OwnClass } from "./useClassPage";
import { Named, nameOf, pupilsOf } from "./words";

export function Pupils({ own }: { own: OwnClass }) {
  const { pupils, self_add } = own.page;
  const [chosen, choose] = useState("");
  const [adding, setAdding] = useState(false);
  const pupil = pupils.find(({ id }) => id === chosen);
  const here = pupils.filter((each) => each.here).length;
  return (
    <>
      <div class="heading">
        <h2 class="muted">
          {dotted(pupilsOf(pupils.length), hasLesson(own.page) && t("{here} here", { here }))}
        </h2>
        <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => setAdding(true)}>
          {t("Add pupils")}
        </button>
      </div>
      {!pupils.length && self_add && <p>{t("Pupils add their own names during a lesson.")}</p>}
      <ul class="pupils">
        {pupils.map((each) => (
          <li key={each.id}>
            <button type="button" aria-haspopup="dialog" onClick={() => choose(each.id)}>
              <Named face={each.face} />
              {each.taken && (
                <small class={each.here ? "good" : "muted"}>
                  {each.here ? t("here now") : t("away")}
                </small>
              )}
            </button>
          </li>
        ))}
      </ul>
      {pupil && <ManagePupil own={own} pupil={pupil} onDone={() => choose("")} />}
      {adding && <AddPupils own={own} onDone={() => setAdding(false)} />}
    </>
  );
}

function AddPupils({ own: { code, change }, onDone }: Omit<PupilProps, "pupil">) {
  const list = useClassList();
  const add = async () =>
    change({ type: "add_pupils", code, names: await list.read(), once: randomId() }).then(onDone);
  return (
    <Dialog title={t("Add pupils")} onClose={onDone}>
      <Form action={t("Add")} disabled={list.isTooLong || !list.text.trim()} onSubmit={add}>
        <ClassList list={list} note={t("Leave out those who are in the class already.")} />
      </Form>
    </Dialog>
  );
}

function ManagePupil(props: PupilProps) {
  const { own, pupil, onDone } = props;
  const { page, code, change } = own;
  const name = nameOf(pupil);
  const [typed, setTyped] = useState(name);
  const about = { code, pupil: pupil.id };
  const showCard = () => navigate(pathTo("cards", page.room.id), { state: { pupil: pupil.id } });
  const rename = () => change({ type: "rename_pupil", ...about, name: typed }).then(onDone);
  const merge = (into: Pupil) => change({ type: "merge_pupils", ...about, into: into.id });
  return (
    <Dialog title={isolated(name)} onClose={onDone}>
      <Form action={t("Rename")} disabled={typed.trim() === name} onSubmit={rename}>
        <input
          {...NAME_INPUT}
          aria-label={t("First name")}
          maxLength={2 * MAX_NAME_LENGTH}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </Form>
      <div class="choices-list">
        <TapActions {...props} />
        <button type="button" class="quiet" onClick={showCard}>
          {t("Print this card")}
        </button>
        <Confirmed
          label={t("Replace the card")}
          warning={t(
            "The old card stops working, and devices that used it are signed out. {name} keeps every result.",
            { name },
          )}
          run={() => change({ type: "replace_card", ...about }).then(showCard)}
        />
        <PairForm
          {...props}
          title={t("Merge with another pupil")}
          label={t("The same child as")}
          action={t("Merge")}
          kind="danger"
          outcome={(other) =>
            t(
              "{name} leaves the list, and that card stops working. {other} gets the results and devices of both. This cannot be undone.",
              { name, other },
            )
          }
          run={merge}
        />
        <Confirmed
          label={t("Remove")}
          title={t("Remove {name}", { name })}
          warning={t(
            "All of their results and homework are erased for good, and their card stops working.",
          )}
          run={() => change({ type: "remove_pupil", ...about }).then(onDone)}
        />
      </div>
    </Dialog>
  );
}
