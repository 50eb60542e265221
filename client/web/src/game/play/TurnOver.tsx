// A table whose cards cannot be seen is one button.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRoomStore, useSession } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { MODES } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { useCommand } from "../../ui/useCommand";
import { keysInUse } from "../table/keys";
import { placesFor } from "../table/layout";
import type { PlayController } from "./controller";
import "./TurnOver.css";

export const TURN_ICON =
  "M4 12a8 8 0 0 1 14-5.3L20 9m0-5v5h-5M20 12a8 8 0 0 1-14 5.3L4 15m0 5v-5h5";

interface Props extends Pick<PlayController, "status"> {
  /** For the status line. */
  note(): string;
  icon: string;
  isBusy?: boolean;
  takesFocus?: boolean;
  onPress(): void;
  children: string;
}

export function Cover({ status, note, icon, isBusy, takesFocus, onPress, children }: Props) {
  const rules = useRoomStore().race.value?.rules;
  const spare = rules && placesFor(rules) > MODES[rules.mode].tableSize;
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    status.value = { text: note };
    return () => {
      status.value = null;
    };
  }, [status]);
  // After the dialog that asked for it has handed its focus back.
  useEffect(() => {
    if (keysInUse.value || takesFocus) button.current?.focus();
  }, []);

  function press({ detail }: MouseEvent) {
    if (isBusy) return;
    // This button is about to go, and must not take a keyboard's focus with it.
    if (!detail) document.querySelector<HTMLElement>(".table .card")?.focus();
    onPress();
  }
  return (
    <button
      ref={button}
      type="button"
      class={classes("turn-over", { spare })}
      aria-disabled={isBusy}
      onClick={press}
    >
      <span>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d={icon} />
        </svg>
        {children}
      </span>
    </button>
  );
}

/** For a table on the server, which sends its cards once this is pressed. */
export function TurnOver({ status }: Pick<PlayController, "status">) {
  const { reachable } = useSession();
  const send = useCommand();
  const [turning, setTurning] = useState(false);
  async function turn() {
    // A tap that waited for the server could start the clock while nobody is looking.
    if (!reachable.value) return;
    setTurning(true);
    if (!(await send({ type: "begin" }))) setTurning(false);
  }
  return (
    <Cover
      status={status}
      note={() => t("The clock starts when the cards turn up.")}
      icon={TURN_ICON}
      isBusy={turning}
      onPress={turn}
    >
      {t("Turn the cards over")}
    </Cover>
  );
}
