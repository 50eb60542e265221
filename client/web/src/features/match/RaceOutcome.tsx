// How a race came out, told to one reader: who won, and something good about their own race.

import { TeamTablesOutcome, TogetherOutcome } from "../../game/partners/SideOutcome";
import { Headline } from "../../game/review/Headline";
import { Hero } from "../../game/review/Hero";
import { Name } from "../../game/review/Name";
import { endingOf, isClose, marginOf, winnersOf } from "../../game/review/outcome";
import { TieBreaks } from "../../game/review/Places";
import { improvementOf, isOneShort, praiseOf, winningTeam } from "../../game/review/praise";
import { attending, ranked } from "../../game/review/standings";
import { TeamName } from "../../game/review/TeamName";
import { isLarge, mayShowPlace } from "../../game/track/lanes";
import { Track } from "../../game/track/Track";
import { useRoomStore } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { clockTime, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { ordinal, seconds } from "../../platform/i18n/words";
import { FORMATS, type RaceView, type RunView } from "../../protocol.gen";
import { Confetti } from "../../ui/Confetti";
import { countedIn } from "./round";

// Each racer of a crowd asks for their history at a moment of their own.
const HISTORY_GAP = 20;
const ROWS = 5;

export function RaceOutcome({ race }: { race: RaceView }) {
  const { myRun, mySeat, runs, seats, teams } = useRoomStore();
  const ending = endingOf(race, runs.value.values(), seats.value);
  if (race.called_off)
    return (
      <Hero headline={t("The race was called off")}>
        <p class="muted">{ending}</p>
      </Hero>
    );
  const you = mySeat.value;
  const everyone = ranked(runs.value.values());
  const { partners, ranks } = FORMATS[race.rules.format];
  const WithPartners = ranks ? TeamTablesOutcome : TogetherOutcome;
  if (partners) return <WithPartners race={race} runs={everyone} seats={seats.value} you={you} />;
  const order = attending(everyone);
  const mine = order.find(({ seat }) => seat === you);
  const winners = winnersOf(order);
  const team = winningTeam(teams.value);
  const won = !!mine && winners.includes(mine);
  const ourTeam = !!team && team === mine?.terms.team;
  const close = isClose(order);
  return (
    <>
      {(won || ourTeam) && <Confetti />}
      <Hero
        face={seats.value.get((won ? mine : (winners[0] ?? mine))?.seat ?? 0)?.avatar}
        flag={close && (marginOf(order) === null ? t("A close finish") : t("Photo finish"))}
        headline={<Headline runs={order} seats={seats.value} you={you} />}
        won={won}
      >
        {myRun.value?.absent && <p>{t("You were away, so you have no place in this race.")}</p>}
        {won && <Margin race={race} order={order} />}
        {mine && !won && <OwnPlace run={mine} racers={order.length} />}
        {mine && (!won || ourTeam) && <Praise race={race} mine={mine} />}
        {team && !ourTeam && (
          <p>{rich("Team {team} won this round.", { team: <TeamName team={team} /> })}</p>
        )}
        {winners.length > 0 && <TieBreaks order={order.slice(0, 2)} seats={seats.value} />}
        {mine && <Improvement race={race} racers={order.length} />}
        {ending && <p class="muted small">{ending}</p>}
      </Hero>
      {everyone.length > 1 && (
        <Track
          order={everyone}
          teams={teams.value}
          rules={race.rules}
          rows={ROWS}
          seats={seats.value}
          you={you}
        />
      )}
      {race.rules.evened && (
        <RawFigures runs={isLarge(order.length) ? order.filter((run) => run === mine) : order} />
      )}
    </>
  );
}

function Praise({ race, mine }: { race: RaceView; mine: RunView }) {
  const { match, runs, teams } = useRoomStore();
  const story = { mine, runs: [...runs.value.values()], rules: race.rules, teams: teams.value };
  return <p class="praise">{praiseOf({ ...story, match: countedIn(match.value, race) })}</p>;
}

/** For the winner: how far off the runner-up was. */
function Margin({ race, order }: { race: RaceView; order: readonly RunView[] }) {
  const { seats } = useRoomStore();
  const [first, second] = order as [RunView, RunView];
  const margin = marginOf(order);
  const rival = <Name seat={second.seat} seats={seats.value} />;
  if (second.place === 1 || second.removed) return null;
  if (margin)
    return <p>{rich("You finished {time} ahead of {rival}.", { time: seconds(margin), rival })}</p>;
  if (isOneShort(second, race.rules))
    return <p>{rich("{rival} was one set from the line.", { rival })}</p>;
  if (first.time !== null)
    return <p>{t("You reached the line in {time}.", { time: clockTime(first.time) })}</p>;
  return <p>{t("You found {sets}.", { sets: setsOf(first.sets) })}</p>;
}

/** Nobody is told that they came last. */
const OwnPlace = ({ run: { place, sets }, racers }: { run: RunView; racers: number }) =>
  !!place &&
  sets > 0 &&
  place < racers &&
  mayShowPlace(place, racers) && <p>{t("You came {place}.", { place: ordinal(place) })}</p>;

function Improvement({ race, racers }: { race: RaceView; racers: number }) {
  const history = useQuery({ type: "get_history" }, { spread: HISTORY_GAP * racers }).answer;
  const words = improvementOf(race.replay, history?.rounds ?? []);
  return !!words && <p class="good small">{words}</p>;
}

/** What each racer did, whatever their target. */
function RawFigures({ runs }: { runs: readonly RunView[] }) {
  const { mySeat, seats } = useRoomStore();
  const scorers = runs.filter(({ sets }) => sets);
  return (
    scorers.length > 0 && (
      <ul class="raw-figures" aria-label={t("Sets and times")}>
        {scorers.map(({ seat, sets, times }) => (
          <li key={seat}>
            <Name seat={seat} seats={seats.value} you={mySeat.value} />:{" "}
            {t("{sets} in {time}", { sets: setsOf(sets), time: clockTime(times.at(-1) ?? 0) })}
          </li>
        ))}
      </ul>
    )
  );
}
