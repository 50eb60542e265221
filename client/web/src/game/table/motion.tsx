// The table's animations, planned from its slots before and after a change.
// They only decorate: what can be tapped, and when, never depends on them.

import { render } from "preact";
import type { Cards } from "../../engine/cards";
import { reducedMotion } from "../../platform/storage/prefs";
import { Face } from "../cards/Face";
import { SLIDE, type Slot } from "./dealing";
import type { Layout } from "./layout";

const EASE = "cubic-bezier(.2,.8,.2,1)";

export function animateSlots(table: Element, layout: Layout, before: Slot[], after: Slot[]) {
  if (reducedMotion.peek()) return;
  const elements = table.querySelectorAll(".card");
  after.forEach(({ card, state }, slot) => {
    const element = elements[slot];
    // A card that was up and is now down has been dealt again, from a fresh deck.
    const from = before.findIndex(
      (old) =>
        old.card === card && (state === "down" ? old.state === "down" : old.state !== "empty"),
    );
    if (!element || state === "empty") return;
    if (state === "up" && before[slot]?.state === "down" && (from === slot || from < 0)) {
      const turning = { scale: [layout.tall ? ".15 1" : "1 .15", "1 1"] };
      element.animate(turning, { duration: 130, easing: EASE });
    } else if (from !== slot && before[slot]?.state !== "down") {
      const source = layout.at(from < 0 ? layout.deck : from);
      const target = layout.at(slot);
      const start = `${source.left - target.left}px ${source.top - target.top}px`;
      element.animate({ translate: [start, "0 0"] }, { duration: SLIDE, easing: EASE });
    }
  });
}

/** Copies of the cards fly to the counter, or with none swell and fade where they lay. */
export function flyAway(
  table: Element,
  layout: Layout,
  before: Slot[],
  cards: Cards,
  to?: Element | null,
) {
  if (reducedMotion.peek()) return;
  const origin = table.getBoundingClientRect();
  const goal = to?.getBoundingClientRect();
  cards.forEach((card, index) => {
    const slot = before.findIndex((old) => old.card === card);
    if (slot < 0) return;
    const { width, height } = layout;
    const left = origin.left + layout.at(slot).left;
    const top = origin.top + layout.at(slot).top;
    const copy = document.createElement("div");
    copy.className = "flying";
    copy.setAttribute("aria-hidden", "true");
    Object.assign(copy.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    render(<Face card={card} tall={layout.tall} />, copy);
    document.body.append(copy);

    const x = goal ? goal.left + goal.width / 2 - left - width / 2 : 0;
    const y = goal ? goal.top + goal.height / 2 - top - height / 2 : 0;
    const end = {
      transform: `translate(${x}px,${y}px) scale(${goal ? 0.15 : 1.15})`,
      opacity: goal ? 0.6 : 0,
    };
    const timing = { duration: 340 + 40 * index, easing: "cubic-bezier(.5,0,.4,1)" };
    const flight = copy.animate([{ transform: "none" }, end], timing);
    flight.onfinish = flight.oncancel = () => copy.remove();
  });
}
