// What partners are told: who found a set, and something true about each at the end.

import { rich, t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import type { BoardView, RunView } from "../../protocol.gen";
import { type Cast, Name, Names } from "../review/Name";

export function creditLine({ side }: BoardView, seats: Cast["seats"], you?: number) {
  const credited = side?.credited ?? [];
  const others = credited.filter((seat) => seat !== you).map((seat) => ({ seat }));
  if (!others.length) return t("That's a set!");
  const names = <Names of={others} seats={seats} />;
  return others.length < credited.length
    ? rich("You found a set with {names}!", { names })
    : rich("{names} {count, plural, one{has} other{have}} found a set!", {
        names,
        count: others.length,
      });
}

export const leaveLine = ([first, ...rest]: readonly number[], seats: Cast["seats"]) =>
  first && !rest.length
    ? rich("Leave the last card for {name}.", { name: <Name seat={first} seats={seats} /> })
    : t("Leave the last card for a partner.");

const creditOf = ({ part }: RunView) => (part ? part.took.length + part.helped : 0);

/** What only some can have done, the rarest first. */
function featsOf(run: RunView): string[] {
  const { times, part, time } = run;
  const looks = times.map((at, index) => at - (times[index - 1] ?? 0));
  const quickest = Math.min(...looks);
  const took = (at: number | null | undefined) => part?.took.includes(at ?? -1);
  return [
    times.length > 1 && took(time) && t("Tapped the very last card"),
    took(times[0]) && t("Finished the first set"),
    times.length > 2 &&
      took(times[looks.indexOf(quickest)]) &&
      t("Finished the quickest set, in {time}", { time: seconds(quickest) }),
    times.length > 2 &&
      took(times[looks.indexOf(Math.max(...looks))]) &&
      t("Finished the set that hid the longest"),
    times.length > 1 && creditOf(run) === times.length && t("Had a part in every set"),
  ].filter((feat) => typeof feat === "string");
}

/** With no count, since counts side by side are a ranking. */
function plainDeedOf({ part, terms, misses }: RunView): string {
  if (!part) return "";
  if (part.helped > part.took.length) return t("Spotted cards for the others");
  if (part.took.length) return t("Found the missing card");
  if (terms.start) return t("Joined in along the way");
  return misses ? t("Had a go") : t("Kept the table company");
}

/** By seat. Those with the smallest part choose first, and no feat is told twice. */
export function deedsOf(side: readonly RunView[]): Map<number, string> {
  const deeds = new Map<number, string>();
  for (const run of [...side].sort((a, b) => creditOf(a) - creditOf(b))) {
    const told = [...deeds.values()];
    deeds.set(run.seat, featsOf(run).find((feat) => !told.includes(feat)) ?? plainDeedOf(run));
  }
  return deeds;
}
