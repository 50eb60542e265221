// A match's first three, or up to four teams. The champion is first in the list, and stands second.

import type { ComponentChildren } from "preact";
import { Names, type Person } from "../../game/review/Name";
import { TeamName } from "../../game/review/TeamName";
import { crewOf } from "../../game/track/sides";
import { bySeat } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import { ordinal } from "../../platform/i18n/words";
import { MAX_PARTNERS, type RunView, type Standing, type TeamStanding } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import type { MatchProps } from "./Champion";
import { asPlayed, isKnockout, pointsInWords, stepsOf, tieBreakOf } from "./order";
import "./Podium.css";

const FACES = 3;
const TEAM_STEPS = 4;

interface Props extends MatchProps {
  /** Of the last round. They tell who sat at a team's table, where standings are private. */
  runs?: readonly RunView[];
}

export function Podium({ match, seats: present, you, runs = [] }: Props) {
  const seats = asPlayed(match, present);
  const seatsOf = (standings: readonly { seat: number }[]) =>
    standings.flatMap(({ seat }) => seats.get(seat) ?? []);
  // The reader's own standing may be one of a crowd that ties on nothing.
  const isWhole = match.standings.length === match.racers;
  const placed = match.standings.filter(({ points }) => points || isWhole);
  const partners = crewOf(runs).flatMap(({ seat, side, terms }) =>
    side ? { seat, team: terms.team } : [],
  );
  const members = [...bySeat([...partners, ...match.standings]).values()];
  const teamStep = (standing: TeamStanding) => (
    <Step
      key={standing.team}
      standing={standing}
      faces={seatsOf(members.filter(({ team }) => team === standing.team))}
    >
      <TeamName team={standing.team} />
    </Step>
  );
  const racerStep = (tied: Standing[]) => (
    <Step
      key={tied[0]?.seat}
      standing={tied[0] as Standing}
      faces={seatsOf(tied)}
      pointless={isKnockout(match.standings)}
    >
      <Names of={tied} seats={seats} you={you} labelled />
    </Step>
  );
  // Of many teams, only those with a medal stand there.
  const teams = match.teams.filter(({ place }) => match.teams.length <= TEAM_STEPS || place <= 3);
  return (
    <ol class="podium" aria-label={t("Podium")}>
      {teams.length ? teams.map(teamStep) : stepsOf(placed).map(racerStep)}
    </ol>
  );
}

interface StepProps {
  standing: Standing | TeamStanding;
  faces: readonly Person[];
  pointless?: boolean;
  children: ComponentChildren;
}

const Step = ({ standing, faces, pointless, children }: StepProps) => (
  <li data-place={standing.place}>
    <span class="podium-faces">
      {faces
        .slice(0, "seat" in standing || faces.length > MAX_PARTNERS ? FACES : MAX_PARTNERS)
        .map(({ avatar, name }, index) => (
          <Avatar key={index} of={avatar} name={"seat" in standing ? undefined : name} />
        ))}
    </span>
    <b class="podium-name">{children}</b>
    {!pointless && <span class="podium-points">{pointsInWords(standing)}</span>}
    {!pointless && standing.tiebreak && <small class="tie-break">{tieBreakOf(standing)}</small>}
    <span
      class="podium-step"
      role="img"
      aria-label={t("{place} place", { place: ordinal(standing.place) })}
    >
      {standing.place}
    </span>
  </li>
);
