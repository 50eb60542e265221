// The end of a match, told to one reader: the champion, the podium and the awards.

import { ordinal } from "../lib/format";
import type { MatchView, RaceView } from "../protocol.gen";
import { Hero } from "../review/Hero";
import { useRoomStore } from "../state/context";
import { mayShowPlace } from "../track/field";
import { Awards } from "./Awards";
import { Champion } from "./Champion";
import { Confetti } from "./Confetti";
import { Podium } from "./Podium";
import { Praise } from "./RaceOutcome";

export function MatchOutcome({ match, race }: { match: MatchView; race: RaceView }) {
  const { me, myRun, mySeat, seats } = useRoomStore();
  const props = { match, seats: seats.value, you: mySeat.value };
  const racers = match.standings.length;
  const mine = match.standings.find(({ seat }) => seat === mySeat.value);
  const team = match.teams.find((each) => each.team === me.value?.terms.team);
  const won = (team ?? mine)?.place === 1;
  const placed = mine?.points && mine.place < racers && mayShowPlace(mine.place, racers);
  const awarded = match.awards.some(({ seat }) => seat === mySeat.value);
  return (
    <>
      <Confetti />
      <Hero headline={<Champion {...props} />}>
        {won && team && <p class="praise">That is your team!</p>}
        {!won && !!placed && <p>You came {ordinal(mine.place)} in the match.</p>}
        {!won && awarded && <p class="praise">You won an award.</p>}
        {!won && !awarded && myRun.value && !race.called_off && (
          <Praise race={race} mine={myRun.value} />
        )}
      </Hero>
      <Podium {...props} />
      <Awards {...props} />
    </>
  );
}
