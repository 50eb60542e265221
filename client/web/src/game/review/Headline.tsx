// Who won a race, in words for a heading.

import { clockTime, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import type { RunView } from "../../protocol.gen";
import { type Cast, Names } from "./Name";
import { hasScored, marginOf, winnersOf } from "./outcome";
import { attending, ranked } from "./standings";

export function Headline({ runs, seats, you }: Cast & { runs: readonly RunView[] }) {
  const order = ranked(attending(runs));
  const [first, second] = order;
  if (!order.some((run) => run.sets)) return <>{t("Nobody found a set")}</>;
  // With every rival absent, only the one who raced is told their time.
  const isWalkover = !second && runs.length > 1 && first?.seat !== you;
  if (!first || !hasScored(first) || isWalkover) return <>{t("No winner")}</>;
  const sets = setsOf(first.sets);
  if (!second)
    return first.time === null
      ? rich("{sets} found", { sets })
      : rich("Finished in {time}", { time: clockTime(first.time) });
  const winners = winnersOf(order);
  if (winners.length === 1 && first.seat === you) return <>{t("You won!")}</>;
  const margin = marginOf(order);
  const names = <Names of={winners} seats={seats} you={you} />;
  if (winners.length > 1) return rich("{names} share first place", { names });
  if (margin) return rich("{name} won by {time}", { name: names, time: seconds(margin) });
  // With a target of their own, a winner may have fewer sets than the rest.
  return first.terms.target
    ? rich("{name} won", { name: names })
    : rich("{name} won with {sets}", { name: names, sets });
}
