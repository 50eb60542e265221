import { teamOf } from "../track/teams";
import "./TeamName.css";

/** A team's name on its color. */
export const TeamName = ({ team }: { team: number }) => (
  <span class="team-name" data-color={teamOf(team).color}>
    {teamOf(team).name}
  </span>
);
