// What a set is, for someone who may never have seen one.

import { t } from "../../platform/i18n/i18n";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { knowsTheGame } from "../../platform/storage/prefs";
import { CardRow, Sign } from "../cards/Face";
import "./Primer.css";

/** So many misses in a row bring the lessons on offer. */
export const STUCK_AFTER = 3;

export const theRule = () =>
  t("Find three cards where each feature is all the same or all different.");

export const Example = () => (
  <span class="example hstack good" aria-hidden="true">
    <CardRow cards={[12, 13, 14]} />
    <Sign of="set" />
  </span>
);

function learn(click: Event) {
  click.preventDefault();
  navigate(pathTo("learn"), { state: { returns: location.pathname !== pathTo("home") } });
}

/** An example of a set, which leads to the lessons. */
export const LearnLink = () => (
  <a class="learn-link hstack" href={pathTo("learn")} onClick={learn}>
    <Example />
    {t("Learn to play")}
  </a>
);

/** Nothing, for someone who knows the game. */
export const Primer = ({ children = <LearnLink /> }) =>
  !knowsTheGame.value && (
    <div class="primer">
      <p>{theRule()}</p>
      {children}
    </div>
  );
