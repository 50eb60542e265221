// Something true and kind about each person, and as far as can be, not the same as about another.

import { compare } from "../../engine/cards";
import { modeOf } from "../../engine/codes";
import { t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import type { Game } from "./game";

/** All that can be said of someone, the rarest first. Each kind keeps its place in the list. */
function featsOf({ finds, slipped, run }: Game, who: number): (string | false)[] {
  const own = finds.filter((find) => find.who === who);
  const features = modeOf(run.deal) === "starter" ? 3 : 4;
  const isHardest = (cards: readonly number[]) =>
    !compare(cards).slice(0, features).includes("same");
  let [streak, sets] = [0, 0];
  for (const find of finds) {
    streak = find.who === who ? streak + 1 : 0;
    sets = Math.max(sets, streak);
  }
  const quickest = Math.min(...own.map(({ took }) => took));
  return [
    sets > 2 && t("Found {sets, plural, one{# set} other{# sets}} in a row", { sets }),
    own.length > 1 && !slipped.includes(who) && t("Never missed"),
    finds[0]?.who === who && t("Found the first set"),
    finds.at(-1)?.who === who && t("Found the last set"),
    own.some(({ cards }) => isHardest(cards)) && t("Found a set in which everything differs"),
    own.length > 0 && t("Found a set in {time}", { time: seconds(quickest) }),
    !own.length && (slipped.includes(who) ? t("Dared to try") : t("Joined in the search")),
  ];
}

/** One for each person. Whoever has the fewest to choose from chooses first. */
export function feats(game: Game): string[] {
  const all = game.leads.map((_, who) => featsOf(game, who));
  const choice = (each: (string | false)[]) => each.filter(Boolean).length;
  const told = new Set<number>();
  const chosen = new Map(
    [...all]
      .sort((a, b) => choice(a) - choice(b))
      .map((each) => {
        const fresh = each.findIndex((words, kind) => words && !told.has(kind));
        const kind = fresh < 0 ? each.findLastIndex(Boolean) : fresh;
        told.add(kind);
        return [each, each[kind] as string];
      }),
  );
  return all.map((each) => chosen.get(each) as string);
}
