import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { CardRow } from "../cards/Face";

/** So many misses in a row bring the lessons on offer. */
export const STUCK_AFTER = 3;

const A_SET = [12, 13, 14];

/** An example of a set, which leads to the lessons. */
export const LearnLink = () => (
  <a class="learn-link" href={pathTo("learn")}>
    <span aria-hidden="true">
      <CardRow cards={A_SET} />
      <b class="good">✓</b>
    </span>
    {t("Learn to play")}
  </a>
);
