// What a teacher does about a tap: free the name, or say who it really was.

import { useState } from "preact/hooks";
import { randomId } from "../../net/identity";
import { isolated, t } from "../../platform/i18n/i18n";
import type { Pupil } from "../../protocol.gen";
import { Confirmed } from "../../ui/Confirmed";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Choice } from "../../ui/fields";
import { type OwnClass, useClassPage } from "./useClassPage";
import { nameOf } from "./words";

export interface PupilProps {
  own: OwnClass;
  pupil: Pupil;
  onDone(): void;
}

export function TapActions(props: PupilProps) {
  const { own, pupil, onDone } = props;
  const about = { code: own.code, pupil: pupil.id };
  const name = nameOf(pupil);
  return (
    <>
      {pupil.taken && (
        <Confirmed
          label={t("Free the name")}
          warning={t(
            "The device that is {name} leaves the room and any race. Another can then tap the name.",
            { name },
          )}
          run={() => own.change({ type: "free_name", ...about }).then(onDone)}
        />
      )}
      {own.page.lesson && (
        <PairForm
          {...props}
          title={t("Put a wrong tap right")}
          label={t("Who tapped {name}?", { name })}
          action={t("Put it right")}
          outcome={(other) =>
            t("{name} and {other} trade all their results from the latest lesson.", { name, other })
          }
          run={({ id }) =>
            own.change({ type: "correct_tap", ...about, really: id, once: randomId() })
          }
        />
      )}
    </>
  );
}

/** The same for the pupil in a seat. */
export function SeatActions(props: { code: string; seat: number; onDone(): void }) {
  const own = useClassPage(props.code);
  const pupil = own?.page.pupils.find(({ face }) => face.seat === props.seat);
  return (
    <div class="choices-list">
      {own && pupil && <TapActions own={own} pupil={pupil} onDone={props.onDone} />}
    </div>
  );
}

interface PairProps extends PupilProps {
  title: string;
  label: string;
  action: string;
  kind?: "danger";
  outcome(other: string): string;
  run(other: Pupil): Promise<unknown>;
}

/** A button for what takes a second pupil, who is chosen in a dialog. */
export function PairForm({ own, pupil, onDone, title, label, outcome, run, ...form }: PairProps) {
  const [open, setOpen] = useState(false);
  const [chosen, choose] = useState("");
  const others = own.page.pupils.filter(({ id }) => id !== pupil.id);
  const other = others.find(({ id }) => id === chosen);
  const options = others.map((each) => ({ value: each.id, label: isolated(nameOf(each)) }));
  if (!others.length) return null;
  return (
    <>
      <button type="button" class="quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {title}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Form {...form} disabled={!other} onSubmit={async () => other && run(other).then(onDone)}>
            <Choice
              label={label}
              value={chosen}
              options={[{ value: "", label: t("Choose a pupil"), disabled: true }, ...options]}
              onChange={choose}
            />
            <p aria-live="polite">{other && outcome(isolated(nameOf(other)))}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
