// How a round with partners came out.

import type { BySeat } from "../../net/roomStore";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import type { RaceView, RunView, SeatView } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { Confetti } from "../../ui/Confetti";
import { Headline } from "../review/Headline";
import { Hero } from "../review/Hero";
import { type Cast, Name } from "../review/Name";
import { endingOf, winnersOf } from "../review/outcome";
import { asSides, crewOf, sidesOf } from "../track/sides";
import { Track } from "../track/Track";
import { Fellows } from "./Fellows";
import { deedsOf } from "./words";
import "./SideOutcome.css";

interface Props {
  race: RaceView;
  runs: readonly RunView[];
  seats: BySeat<SeatView>;
  you?: number | null;
}

/** The side's result, and something true about each person. Nobody is ranked. */
export function TogetherOutcome(props: Props) {
  const { race, runs, seats } = props;
  const [side] = sidesOf(runs);
  const isUncounted =
    !!race.rules.seconds && !race.new_best && (side?.sets ?? 0) > (race.best ?? 0);
  const ending = endingOf(race, runs, seats);
  return (
    <>
      {!!side?.sets && <Confetti />}
      <Fellows people={crewOf(runs).flatMap(({ seat }) => seats.get(seat) ?? [])} />
      <Hero flag={race.new_best && t("A new best!")} headline={togetherIn(race, side)} won>
        {!!race.best && (
          <p>
            {race.new_best
              ? t("The best before was {sets}.", { sets: setsOf(race.best) })
              : t("Best together: {sets}", { sets: setsOf(race.best) })}
          </p>
        )}
        {isUncounted && (
          <p class="muted small">{t("A best takes two people, a new deal and no hint.")}</p>
        )}
        {ending && <p class="muted small">{ending}</p>}
      </Hero>
      <Deeds {...props} />
    </>
  );
}

function togetherIn({ rules }: RaceView, side: RunView | undefined) {
  if (!side?.sets) return t("Thanks for playing together");
  return side.time !== null && !rules.goal && !rules.seconds
    ? t("Table cleared together!")
    : t("{sets} together!", { sets: setsOf(side.sets) });
}

export function Deeds({ runs, seats, you }: Cast & { runs: readonly RunView[] }) {
  const crew = crewOf(runs);
  const deeds = deedsOf(crew);
  return (
    <ul class="deeds" aria-label={t("Everyone's part")}>
      {crew.map(({ seat }) => (
        <li key={seat} class="hstack">
          <Avatar of={seats.get(seat)?.avatar} />
          <span>
            <b>
              <Name seat={seat} seats={seats} you={you} />
            </b>{" "}
            {deeds.get(seat)}
          </span>
        </li>
      ))}
    </ul>
  );
}

const ROWS = 5;

export function TeamTablesOutcome({ race, runs, seats, you }: Props) {
  const sides = asSides(runs, seats, you);
  const mine = runs.filter(({ seat, absent }) => seat === you && !absent);
  const winners = winnersOf(sides.runs);
  const won = mine.length > 0 && winners.length === 1 && winners[0]?.seat === sides.you;
  const ending = endingOf(race, runs, seats);
  return (
    <>
      {won && <Confetti />}
      <Hero headline={won ? t("Your team won!") : <Headline {...sides} you={null} />} won={won}>
        {ending && <p class="muted small">{ending}</p>}
      </Hero>
      {mine.length > 0 && <Deeds runs={mine} seats={seats} you={you} />}
      <Track order={runs} teams={[]} rules={race.rules} rows={ROWS} seats={seats} you={you} />
    </>
  );
}
