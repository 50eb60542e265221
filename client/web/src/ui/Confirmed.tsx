// A button for what cannot be undone. It names the consequences, and asks again.

import { useState } from "preact/hooks";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

interface Props {
  label: string;
  /** The button's name, where its label alone would not say whom it is about. */
  title?: string;
  warning: string;
  disabled?: boolean;
  run(): Promise<unknown>;
}

export function Confirmed({ label, title = label, warning, disabled, run }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <button
        type="button"
        class="quiet"
        aria-label={title}
        aria-haspopup="dialog"
        disabled={disabled}
        onClick={() => setAsking(true)}
      >
        {label}
      </button>
      {asking && (
        <Dialog title={title} onClose={close}>
          <Form action={label} kind="danger" onSubmit={() => run().then(close)}>
            <p>{warning}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
