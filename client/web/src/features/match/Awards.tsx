// What racers did best in a match, whoever won it.

import { Name } from "../../game/review/Name";
import { missesOf, seriesOf, setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { seconds } from "../../platform/i18n/words";
import type { Award } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import type { MatchProps } from "./Champion";
import { asPlayed, moveOf } from "./order";
import "./Awards.css";

function wordsOf({ kind, figures: [first = 0, second = 0] }: Award): [string, string] {
  switch (kind) {
    case "fastest_find":
      return [t("Fastest find"), seconds(first)];
    case "most_improved":
      return [
        t("Most improved"),
        t("from {first} a set to {last}", { first: seconds(first), last: seconds(second) }),
      ];
    case "steadiest":
      return second
        ? [t("Steadiest hand"), seriesOf([setsOf(first), missesOf(second)])]
        : [t("Never missed"), setsOf(first)];
    case "climber":
      // Where the climb began may be the foot of a class.
      return [t("Best comeback"), moveOf(first - second)];
  }
}

export function Awards({ match, seats: present, you }: MatchProps) {
  const seats = asPlayed(match, present);
  return (
    match.awards.length > 0 && (
      <ul class="awards" aria-label={t("Awards")}>
        {match.awards.map((award) => {
          const [title, figures] = wordsOf(award);
          return (
            <li key={award.kind}>
              <Avatar of={seats.get(award.seat)?.avatar} />
              <span>
                <small>{title}</small>
                <b>
                  <Name seat={award.seat} seats={seats} you={you} labelled />
                </b>{" "}
                <span class="award-figures">{figures}</span>
              </span>
            </li>
          );
        })}
      </ul>
    )
  );
}
