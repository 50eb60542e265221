// A table of cards, played on or only watched.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Cards, sameCards } from "../../engine/cards";
import { t } from "../../platform/i18n/i18n";
import { mediaQuery } from "../../platform/storage/prefs";
import { FORMATS, type Rules } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { cardName } from "../cards/card";
import { Face } from "../cards/Face";
import type { Slot } from "./dealing";
import { useInput } from "./input";
import { keyLabel, keysInUse } from "./keys";
import { fitsTallCards, layOut, leastHeight, placesFor, type Size, suitsTallCards } from "./layout";
import { animateSlots, flyAway } from "./motion";
import "./Table.css";

const sideways = mediaQuery("(orientation: landscape)");

/** For some cards: what is drawn on them, and the same in words. */
export type Badges = ReadonlyMap<number, { picture: ComponentChildren; words: string }>;

interface Props {
  label: string;
  rules: Rules;
  slots: Slot[];
  scanning?: boolean;
  picked?: Cards;
  badges?: Badges;
  lit?: Cards;
  shaking?: Cards;
  /** The last miss, which stays marked once it has stopped shaking. */
  marked?: Cards;
  /** The latest set. Its cards fly off whenever it changes. */
  scored?: Cards;
  /** Where they fly to. */
  counter?(): Element | null | undefined;
  onPick?(card: number): void;
  children?: ComponentChildren;
}

export function Table(props: Props) {
  const { rules, slots, picked = [], lit = [], shaking = [], scored = [], onPick } = props;
  const element = useRef<HTMLDivElement>(null);
  const [area, setArea] = useState<Size>({ width: 0, height: 0 });
  const places = Math.max(placesFor(rules), slots.length);
  // At a shared table, "top right" must be the same card on every screen.
  const mayTurn = sideways.value && !FORMATS[rules.format].shared;
  // The least height goes by the width alone. If it went by the height too, the two could chase.
  const mayBeTall = mayTurn && fitsTallCards(area.width, places);
  const tall = mayBeTall && suitsTallCards(area, placesFor(rules));
  const layout = layOut(area, places, tall);
  const { width, height } = layout;
  const handlers = useInput(element, slots, tall, onPick);

  useLayoutEffect(() => {
    const table = element.current as HTMLElement;
    const measure = () => setArea({ width: table.clientWidth, height: table.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(table);
    measure();
    return () => observer.disconnect();
  }, []);

  const last = useRef({ slots, scored, layout });
  useLayoutEffect(() => {
    const table = element.current as HTMLElement;
    const was = last.current;
    last.current = { slots, scored, layout };
    if (!sameCards(scored, was.scored)) {
      flyAway(table, was.layout, was.slots, scored, props.counter?.());
    }
    animateSlots(table, layout, was.slots, slots);
  });

  const box = (slot: number) => {
    const { left, top } = layout.at(slot);
    return { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` };
  };

  return (
    <div
      ref={element}
      class={classes("table", { tall, scanning: props.scanning, cooling: shaking.length > 0 })}
      role="group"
      aria-label={props.label}
      style={{
        "--unit": `${Math.min(width, height) / 10}px`,
        minHeight: `${leastHeight(places, mayBeTall)}px`,
      }}
    >
      {slots.map(({ card, state }, slot) => {
        const isUp = state === "up";
        const hinted = isUp && lit.includes(card);
        const isPicked = state !== "down" && picked.includes(card);
        const name = isUp ? cardName(card, rules.mode === "starter") : "";
        const badge = isUp ? props.badges?.get(card) : undefined;
        const common = {
          class: classes(`card ${state}`, {
            picked: isPicked,
            hinted,
            shaking: shaking.includes(card),
            marked: isUp && props.marked?.includes(card),
          }),
          style: { ...box(slot), "--slot": slot },
          "aria-hidden": !isUp || undefined,
          "aria-label": isUp ? (hinted ? t("{card}, hint", { card: name }) : name) : undefined,
          "aria-description": badge?.words,
        };
        const face = (isUp || state === "inert") && <Face card={card} tall={tall} />;
        // Keyed by slot, so that focus stays in place while cards come and go.
        return onPick ? (
          <button
            key={`slot ${slot}`}
            type="button"
            aria-pressed={isPicked}
            {...common}
            {...handlers(slot)}
          >
            {face}
            {badge?.picture}
            {keysInUse.value && isUp && <kbd data-key={keyLabel(slot, tall)} />}
          </button>
        ) : (
          <div key={`slot ${slot}`} role="img" {...common}>
            {face}
            {badge?.picture}
          </div>
        );
      })}
      {props.children}
    </div>
  );
}

/** Card backs, for a table whose cards have not come yet. */
export const faceDown = (size: number): Slot[] =>
  Array.from({ length: size }, (_, slot) => ({ card: -1 - slot, state: "down" }));
