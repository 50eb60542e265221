// Puzzle's six slots.

import type { Cards } from "../../engine/cards";
import { t } from "../../platform/i18n/i18n";
import { PUZZLE_SETS } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { CardRow } from "../cards/Face";
import "./Found.css";

export const Found = ({ sets, covered }: { sets: readonly Cards[]; covered?: boolean }) => (
  <ol
    class={classes("found ltr", { covered: covered && !sets.length })}
    aria-label={t("Sets found")}
  >
    {Array.from({ length: PUZZLE_SETS }, (_, index) => {
      const cards = sets[index];
      return (
        <li key={index}>
          {cards ? <CardRow cards={cards} /> : <span class="unseen">{t("Not found yet")}</span>}
        </li>
      );
    })}
  </ol>
);
