// The frame of what watchers see. A wide screen is filled without scrolling, and a phone gets one
// column. Along the foot go the way to join and the controls, which a spectator can hide.

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useRoomStore } from "../../../net/context";
import { t } from "../../../platform/i18n/i18n";
import { Screen } from "../../../ui/Screen";
import { showToast, toast } from "../../../ui/toast";
import { clean } from "./displayPrefs";
import "./Projector.css";

/** Whether this screen is there to be looked at: a spectator's, or a watching host's. */
export function useProjects(): boolean {
  const { amHost, me, myRun, race } = useRoomStore();
  const seat = me.value;
  const isInRace = !!myRun.value && race.value?.phase !== "over";
  return !seat || (amHost.value && !seat.racing && !seat.sits_out && !isInRace);
}

interface Props {
  title: string;
  subtitle: string;
  corner?: ComponentChildren;
  /** What the room should read along the foot. */
  foot?: ComponentChildren;
  controls: ComponentChildren;
  /** The one control that stays in view on a phone. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Projector({ title, subtitle, corner, foot, controls, action, children }: Props) {
  const projects = useProjects();
  const hidden = projects && clean.value;
  // One button both hides and shows, so that it keeps the focus.
  const toggle = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!hidden) return;
    const onKey = ({ key }: KeyboardEvent) => key === "Escape" && toggle.current?.click();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [hidden]);
  const flip = () => {
    clean.value = !hidden;
    if (hidden) toast.value = "";
    else showToast(t("Tap anywhere or press Esc to show the controls."));
  };

  return (
    <Screen
      kind="projector"
      title={title}
      corner={
        <>
          <p class="subtitle">{subtitle}</p>
          {corner}
        </>
      }
      footer={!hidden && action}
    >
      <div class="show vstack">{children}</div>
      {foot}
      <div class="controls cluster">
        {!hidden && controls}
        {projects && (
          <button
            key="toggle"
            ref={toggle}
            type="button"
            class={hidden ? "curtain" : "quiet"}
            aria-label={hidden ? t("Show controls") : undefined}
            onClick={flip}
          >
            {!hidden && t("Hide controls")}
          </button>
        )}
      </div>
    </Screen>
  );
}
