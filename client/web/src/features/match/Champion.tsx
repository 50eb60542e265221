// Who has won a match, in words for a heading.

import { type Cast, Names } from "../../game/review/Name";
import { teamOf } from "../../game/track/teams";
import { rich, t } from "../../platform/i18n/i18n";
import { listOf } from "../../platform/i18n/words";
import type { MatchView } from "../../protocol.gen";
import { asPlayed, championsOf } from "./order";

export interface MatchProps extends Cast {
  match: Pick<MatchView, "over" | "standings" | "teams" | "awards" | "racers">;
}

export function Champion({ match, seats, you }: MatchProps) {
  const teams = championsOf(match.teams).map(({ team }) => teamOf(team).name);
  if (teams.length > 1) return rich("{names} share the title", { names: listOf(teams) });
  if (teams.length) return rich("Team {team} wins the match", { team: teams[0] });
  const champions = championsOf(match.standings);
  if (!champions.length) return <>{t("The match is over")}</>;
  if (champions.length === 1 && champions[0]?.seat === you)
    return <>{t("You are the champion!")}</>;
  const names = <Names of={champions} seats={asPlayed(match, seats)} you={you} />;
  return champions.length > 1
    ? rich("{names} share the title", { names })
    : rich("{name} is the champion", { name: names });
}
