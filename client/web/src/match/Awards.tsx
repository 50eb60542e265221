// What racers did best in a match, whoever won it.

import { count, seconds } from "../lib/format";
import type { Award } from "../protocol.gen";
import { Name } from "../review/Name";
import { Avatar } from "../ui/Avatar";
import type { MatchProps } from "./Champion";

function wordsOf({ kind, figures: [first = 0, second = 0] }: Award): [string, string] {
  switch (kind) {
    case "fastest_find":
      return ["Fastest find", seconds(first)];
    case "most_improved":
      return ["Most improved", `from ${seconds(first)} a set to ${seconds(second)}`];
    case "steadiest":
      return second
        ? ["Steadiest hand", `${count(first, "set")}, ${count(second, "miss", "misses")}`]
        : ["Never missed", count(first, "set")];
    case "climber":
      // Where the climb began may be the foot of a class.
      return ["Best comeback", `up ${count(first - second, "place")}`];
  }
}

export const Awards = ({ match, seats, you }: MatchProps) =>
  match.awards.length > 0 && (
    <ul class="awards" aria-label="Awards">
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
  );
