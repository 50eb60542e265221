// The racers' figures: a table of everyone, and one racer's round by round.

import { useState } from "preact/hooks";
import { Figures } from "../../game/review/Figures";
import { TeamName } from "../../game/review/TeamName";
import { isLarge, LEADERS, mayShowPlace } from "../../game/track/lanes";
import { labelOf } from "../../game/track/marks";
import { bySeat, castOf } from "../../net/roomStore";
import { locale, t } from "../../platform/i18n/i18n";
import { ordinal, racersOf, seconds } from "../../platform/i18n/words";
import type { Report, ReportRacer, SeatView, Standing, Tally } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import { Choice } from "../../ui/fields";
import { tieBreakOf } from "../match/order";
import { ROUNDS_SHOWN, useLatest } from "./useLatest";
import "./Racers.css";

const ROUNDS_ACROSS = 10;
const tallyHeadings = () => [t("Sets"), t("Misses"), t("Hints"), t("Pace")];
const orders = () => [
  { value: false, label: t("Place") },
  { value: true, label: t("Name") },
];

const paceOf = ({ pace }: Tally) => (pace === null ? "–" : seconds(pace));

const Headings = ({ of }: { of: string[] }) =>
  of.map((heading) => (
    <th key={heading} scope="col">
      {heading}
    </th>
  ));

const TallyCells = ({ tally }: { tally: Tally }) => (
  <>
    <td>{tally.sets}</td>
    <td>{tally.misses}</td>
    <td>{tally.hints}</td>
    <td>{paceOf(tally)}</td>
  </>
);

/** A large match may be on a projector, so it names its leaders until it is asked for the rest. */
export function Racers({ report }: { report: Report }) {
  const { racers, rounds, match } = report;
  const [showsAll, setShowsAll] = useState(!isLarge(racers.length));
  const [byName, setByName] = useState(false);
  const seats = castOf(report.seats);
  const standings = bySeat(match.standings);
  const nameOf = ({ seat }: ReportRacer) => seats.get(seat)?.name ?? "";
  const { compare } = new Intl.Collator(locale.value, { numeric: true });
  const rows = byName ? [...racers].sort((a, b) => compare(nameOf(a), nameOf(b))) : racers;
  const unhinted = !racers.some(({ tally }) => tally.hints);
  const across =
    rounds.length > 1 && rounds.length <= ROUNDS_SHOWN ? rounds.map(({ round }) => round) : [];
  return (
    <section class="panel report-racers" aria-label={t("Racers")}>
      <div class="heading">
        <h2 class="muted">{t("Racers")}</h2>
        {showsAll && isLarge(racers.length) && (
          <Choice label={t("Order")} value={byName} options={orders()} onChange={setByName} />
        )}
      </div>
      <table class={classes("tallies", { long: across.length > ROUNDS_ACROSS, unhinted })}>
        <thead>
          <tr>
            <th scope="col">
              <span class="unseen">{t("Place")}</span>
            </th>
            <Headings of={[t("Name"), t("Points"), ...tallyHeadings()]} />
            {across.map((round) => (
              <th key={round} scope="col" class="across">
                <abbr title={t("Sets in round {round}", { round })}>
                  {t("R{round}", { round })}
                </abbr>
              </th>
            ))}
          </tr>
        </thead>
        {rows.map((racer, index) => (
          <Row
            key={racer.seat}
            racer={racer}
            seat={seats.get(racer.seat)}
            standing={standings.get(racer.seat)}
            across={across}
            folded={!showsAll && index >= Math.min(LEADERS, Math.floor(rows.length / 2))}
            report={report}
          />
        ))}
      </table>
      {!showsAll && (
        <button type="button" onClick={() => setShowsAll(true)}>
          {t("Show all {racers}", { racers: racersOf(racers.length) })}
        </button>
      )}
      <p class="muted">
        {t("Pace is the mean time that a set took.")}{" "}
        {across.length > 0 && (
          <span class="across">{t("R1, R2 and so on are each round's sets.")}</span>
        )}
      </p>
    </section>
  );
}

interface RowProps {
  racer: ReportRacer;
  seat: SeatView | undefined;
  standing: Standing | undefined;
  across: number[];
  /** Only printed. */
  folded: boolean;
  report: Report;
}

function Row({ racer, seat, standing, across, folded, report }: RowProps) {
  const [isOpen, setOpen] = useState(false);
  const { played, teams } = report.match;
  const team = teams.length > 0 && standing?.team;
  const tags = [labelOf(seat), racer.seat === report.you && t("you")];
  if (racer.removed) tags.push(t("removed"));
  else if (standing?.out_in) tags.push(t("out in round {round}", { round: standing.out_in }));
  else if (racer.raced < played)
    tags.push(t("raced {raced} of {played}", { raced: racer.raced, played }));
  return (
    <tbody class={classes("", { folded })}>
      <tr>
        <td>{standing?.place ?? "–"}</td>
        <th scope="row">
          <button
            type="button"
            class="bare"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <Avatar of={seat?.avatar} />
            <span>
              <bdi>{seat?.name}</bdi> {!!team && <TeamName team={team} />}
              {tags.filter(Boolean).map((tag) => (
                <small key={tag} class="tag">
                  {tag}
                </small>
              ))}
              {standing?.tiebreak && <small class="tie-break">{tieBreakOf(standing)}</small>}
            </span>
          </button>
        </th>
        <td>
          <b>{standing?.points ?? "–"}</b>
        </td>
        <TallyCells tally={racer.tally} />
        {across.map((round) => (
          <td key={round} class="across">
            {racer.rounds.find((each) => each.round === round)?.tally.sets ?? "–"}
          </td>
        ))}
      </tr>
      {isOpen && (
        <tr class="opened">
          <td colSpan={3 + tallyHeadings().length}>
            <ByRound racer={racer} report={report} />
          </td>
          {across.length > 0 && <td class="across" colSpan={across.length} />}
        </tr>
      )}
    </tbody>
  );
}

interface ByRoundProps {
  racer: ReportRacer;
  report: Report;
  /** Leave out a place in the lower half of a large round. */
  kindly?: boolean;
}

function ByRound({ racer, report, kindly }: ByRoundProps) {
  const [rounds, more] = useLatest(racer.rounds);
  const evened = racer.rounds.some(({ target }) => target !== null);
  const placeIn = (round: number, place: number | null) => {
    const racers = report.rounds.find((each) => each.round === round)?.racers ?? 0;
    return place && (!kindly || mayShowPlace(place, racers)) ? ordinal(place) : "";
  };
  const places = rounds.map(({ round, place }) => placeIn(round, place));
  const placed = places.some(Boolean);
  const headings = [t("Round"), placed && t("Place"), evened && t("Target"), ...tallyHeadings()];
  return (
    <>
      {more}
      <table class="by-round">
        <thead>
          <tr>
            <Headings of={headings.filter((heading) => heading !== false)} />
          </tr>
        </thead>
        <tbody>
          {rounds.map(({ round, target, tally }, index) => (
            <tr key={round}>
              <th scope="row">{round}</th>
              {placed && <td>{places[index] || "–"}</td>}
              {evened && <td>{target ?? "–"}</td>}
              <TallyCells tally={tally} />
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function OwnFigures({ report }: { report: Report }) {
  const racer = report.racers.find(({ seat }) => seat === report.you);
  if (!racer) return null;
  const standing = report.match.standings.find(({ seat }) => seat === report.you);
  const figures = {
    ...(standing &&
      mayShowPlace(standing.place, report.entered) && { [t("Place")]: ordinal(standing.place) }),
    ...(standing?.points && { [t("Points")]: standing.points }),
    [t("Sets")]: racer.tally.sets,
    [t("Pace")]: paceOf(racer.tally),
  };
  return (
    <section class="panel stack" aria-label={t("Your figures")}>
      <h2 class="muted">{t("Your figures")}</h2>
      {racer.removed && <p>{t("The host removed you, so you have no place in this match.")}</p>}
      <Figures figures={figures} />
      <ByRound racer={racer} report={report} kindly />
    </section>
  );
}
