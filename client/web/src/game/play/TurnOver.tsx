// A table that lies face down is one button. The server sends its cards once that is pressed.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRoomStore, useSession } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { MODES } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { useCommand } from "../../ui/useCommand";
import { keysInUse } from "../table/keys";
import { placesFor } from "../table/layout";
import type { PlayController } from "./controller";
import "./TurnOver.css";

export function TurnOver({ status }: Pick<PlayController, "status">) {
  const { reachable } = useSession();
  const rules = useRoomStore().race.value?.rules;
  const spare = rules && placesFor(rules) > MODES[rules.mode].tableSize;
  const send = useCommand();
  const button = useRef<HTMLButtonElement>(null);
  const [turning, setTurning] = useState(false);
  useLayoutEffect(() => {
    status.value = { text: () => t("The clock starts when the cards turn up.") };
    return () => {
      status.value = null;
    };
  }, [status]);
  useLayoutEffect(() => {
    if (keysInUse.value) button.current?.focus();
  }, []);

  async function turn({ detail }: MouseEvent) {
    // A tap that waited for the server could start the clock while nobody is looking.
    if (turning || !reachable.value) return;
    setTurning(true);
    // This button is about to go, and must not take a keyboard's focus with it.
    if (!detail) document.querySelector<HTMLElement>(".table .card")?.focus();
    if (!(await send({ type: "begin" }))) setTurning(false);
  }
  return (
    <button
      ref={button}
      type="button"
      class={classes("turn-over", { spare })}
      aria-disabled={turning}
      onClick={turn}
    >
      <span>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M4 12a8 8 0 0 1 14-5.3L20 9m0-5v5h-5M20 12a8 8 0 0 1-14 5.3L4 15m0 5v-5h5" />
        </svg>
        {t("Turn the cards over")}
      </span>
    </button>
  );
}
