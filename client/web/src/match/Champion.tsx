// Who has won a match, in words for a heading.

import { listOf } from "../lib/format";
import type { MatchView } from "../protocol.gen";
import { type Cast, Names } from "../review/Name";
import { teamOf } from "../track/teams";
import { championsOf } from "./order";

export interface MatchProps extends Cast {
  match: Pick<MatchView, "over" | "standings" | "teams" | "awards">;
}

export function Champion({ match, seats, you }: MatchProps) {
  const teams = championsOf(match.teams).map(({ team }) => teamOf(team).name);
  if (teams.length > 1) return <>{listOf(teams)} share the title</>;
  if (teams.length) return <>Team {teams[0]} wins the match</>;
  const champions = championsOf(match.standings);
  if (!champions.length) return <>The match is over</>;
  if (champions.length === 1 && champions[0]?.seat === you) return <>You are the champion!</>;
  return (
    <>
      <Names of={champions} seats={seats} you={you} />
      {champions.length > 1 ? " share the title" : " is the champion"}
    </>
  );
}
