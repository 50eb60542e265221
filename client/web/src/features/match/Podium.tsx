// A match's first three, or up to four teams. The champion is first in the list, and stands second.

import type { ComponentChildren } from "preact";
import { Names, type Person } from "../../game/review/Name";
import { TeamName } from "../../game/review/TeamName";
import { t } from "../../platform/i18n/i18n";
import { ordinal } from "../../platform/i18n/words";
import type { Standing, TeamStanding } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import type { MatchProps } from "./Champion";
import { asPlayed, isKnockout, pointsInWords, stepsOf, tieBreakOf } from "./order";
import "./Podium.css";

const FACES = 3;
const TEAM_STEPS = 4;

export function Podium({ match, seats: present, you }: MatchProps) {
  const seats = asPlayed(match, present);
  const seatsOf = (standings: readonly Standing[]) =>
    standings.flatMap(({ seat }) => seats.get(seat) ?? []);
  // The reader's own standing may be one of a crowd that ties on nothing.
  const isWhole = match.standings.length === match.racers;
  const placed = match.standings.filter(({ points }) => points || isWhole);
  const teamStep = (standing: TeamStanding) => (
    <Step
      key={standing.team}
      standing={standing}
      faces={seatsOf(match.standings.filter(({ team }) => team === standing.team))}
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
      {faces.slice(0, FACES).map(({ avatar, name }, index) => (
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
