// One cell for each feature in play. It draws that feature of each picked card, and judges only
// once there are three, so that it never hints at the third.

import { type Cards, compare, type Feature } from "../../engine/cards";
import { t } from "../../platform/i18n/i18n";
import { classes } from "../../ui/classes";
import { featureNames, oddOne } from "../cards/card";
import { Sign, Value } from "../cards/Face";
import "./CheckBar.css";

const spoken = (feature: string) => ({
  same: t("{feature}: all the same.", { feature }),
  different: t("{feature}: all different.", { feature }),
  mixed: t("{feature}: two alike, one different.", { feature }),
});

export function CheckBar({ cards, starter = false }: { cards: Cards; starter?: boolean }) {
  const verdict = cards.length === 3 ? compare(cards) : [];
  return (
    <div class="check-bar hstack" role="group" aria-label={t("Check bar")}>
      {featureNames(starter).map((name, index) => {
        const [feature, likeness] = [index as Feature, verdict[index]];
        return (
          <span key={name} class={`cell ${likeness ?? ""}`} style={{ "--cell": index }}>
            <span class="values" aria-hidden="true">
              {[cards[0], cards[1], cards[2]].map((card, place) => (
                <i key={place} class={classes("", { odd: place === oddOne(cards, feature) })}>
                  {card !== undefined && <Value card={card} feature={feature} />}
                </i>
              ))}
            </span>
            <small aria-hidden={!!likeness || undefined}>
              {likeness && <Sign of={likeness} />}
              {name}
            </small>
            {likeness && <span class="unseen">{spoken(name)[likeness]}</span>}
          </span>
        );
      })}
    </div>
  );
}
