// The end of a match, told to one reader: the champion, the podium and the awards.

import { Hero } from "../../game/review/Hero";
import { praiseOf } from "../../game/review/praise";
import { mayShowPlace } from "../../game/track/lanes";
import { useRoomStore } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { ordinal, pointsOf } from "../../platform/i18n/words";
import type { MatchView, Standing, TeamStanding } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { Awards } from "./Awards";
import { Champion } from "./Champion";
import { Podium } from "./Podium";

export function MatchOutcome({ match }: { match: MatchView }) {
  const { myRun, mySeat, race, runs, seats } = useRoomStore();
  const props = { match, seats: seats.value, you: mySeat.value };
  const mine = match.standings.find(({ seat }) => seat === mySeat.value);
  const team = match.teams.find((each) => each.team === mine?.team);
  const won = !!mine && (team ?? mine).place === 1;
  const [run, rules] = [myRun.value, race.value?.rules];
  const lastRace =
    run?.sets && rules && praiseOf({ mine: run, runs: [...runs.value.values()], rules });
  const words = mine && !won && consolation(mine, match, lastRace || "", run?.side ? team : null);
  return (
    <>
      <Confetti />
      <Hero headline={<Champion {...props} />} won={won}>
        {won && team && <p class="praise">{t("That is your team!")}</p>}
        {words && <p class="praise">{words}</p>}
      </Hero>
      <Podium {...props} runs={[...runs.value.values()]} />
      <Awards {...props} />
    </>
  );
}

/** Partners have the same points, so their place is their `table`'s. */
function consolation(
  { seat, points, ...own }: Standing,
  { awards, ...match }: MatchView,
  lastRace: string,
  table?: TeamStanding | null,
): string {
  if (awards.some((award) => award.seat === seat)) return t("You won an award.");
  if (!points) return lastRace || t("Thanks for playing. The next match starts from scratch.");
  const [place, racers] = table ? [table.place, match.teams.length] : [own.place, match.racers];
  if (place < racers && mayShowPlace(place, racers))
    return table
      ? t("Your team came {place} in the match.", { place: ordinal(place) })
      : t("You came {place} in the match.", { place: ordinal(place) });
  return t("You earned {points}.", { points: pointsOf(points) });
}
