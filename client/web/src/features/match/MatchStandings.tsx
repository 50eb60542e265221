// A match between rounds: who stands where, who moved, and who is out.

import type { ComponentChildren } from "preact";
import { Name } from "../../game/review/Name";
import { TeamName } from "../../game/review/TeamName";
import { LEADERS, mayShowPlace } from "../../game/track/lanes";
import { useRoomStore } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { andMore, decimal } from "../../platform/i18n/words";
import type { Standing, TeamStanding } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { classes } from "../../ui/classes";
import type { MatchProps } from "./Champion";
import { asPlayed, moveOf, pointsInWords, rowsOf, scoreOf, stillIn, tieBreakOf } from "./order";
import { matchFormatOf } from "./round";
import "./MatchStandings.css";

interface Props extends MatchProps {
  /** How many of a large room are named. */
  leaders?: number;
}

export function MatchStandings({ match, seats: present, you, leaders = LEADERS }: Props) {
  const store = useRoomStore();
  const { standings, racers, teams } = match;
  const seats = asPlayed(match, present);
  const rows = rowsOf(standings, leaders, you, racers);
  const others = racers - rows.length;
  const left = matchFormatOf(store.room.value).eliminates
    ? stillIn(match, store.seats.value).length
    : racers;
  const myTeam = standings.find(({ seat }) => seat === you)?.team;
  return (
    <div class="match-standings stack">
      {teams.length > 0 && (
        <ol aria-label={t("Team standings")}>
          {teams.map((standing) => (
            <Row key={standing.team} standing={standing} mine={standing.team === myTeam} placed>
              <TeamName team={standing.team} />
              {standing.team === myTeam && <small class="tag">{t("your team")}</small>}
            </Row>
          ))}
        </ol>
      )}
      {(rows.length > 0 || !teams.length) && (
        <ol aria-label={t("Match standings")}>
          {rows.map((standing) => {
            const { seat, face, team, place, points, out_in } = standing;
            const placed =
              mayShowPlace(place, racers) && (points > 0 || standings.length === racers);
            return (
              <Row key={seat} standing={standing} mine={seat === you} placed={placed}>
                <Avatar of={face.avatar} />
                <Name seat={seat} seats={seats} you={you} labelled />
                {teams.length > 0 && !!team && (
                  <small>
                    <TeamName team={team} />
                  </small>
                )}
                {!!out_in && <small class="tag">{t("out")}</small>}
              </Row>
            );
          })}
        </ol>
      )}
      {left < racers && !match.over ? (
        <p>
          {left === 2
            ? t("Two are left for the final.")
            : t("{racers, plural, one{# racer} other{# racers}} still in.", { racers: left })}
        </p>
      ) : (
        others > 0 && <p>{andMore(others)}</p>
      )}
    </div>
  );
}

interface RowProps {
  standing: Standing | TeamStanding;
  mine: boolean;
  /** Whether its place may be shown. */
  placed: boolean;
  children: ComponentChildren;
}

function Row({ standing, mine, placed, children }: RowProps) {
  const { place, was, points, gained } = standing;
  const rise = was ? was - place : 0;
  return (
    <li class={classes("", { mine })}>
      <span class="standing-place">{placed && place}</span>
      <span class="standing-who">
        <span class="standing-name hstack">{children}</span>
        {placed && standing.tiebreak && <small class="tie-break">{tieBreakOf(standing)}</small>}
      </span>
      {(rise > 0 || (rise < 0 && placed)) && <Move rise={rise} />}
      {gained > 0 && (
        <span class="standing-gain">
          +{decimal(scoreOf(standing, "gained"))}
          <span class="unseen"> {t("this round")}, </span>
        </span>
      )}
      <b class="standing-points">
        {points > 0 && (
          <span role="img" aria-label={pointsInWords(standing)}>
            {decimal(scoreOf(standing))}
          </span>
        )}
      </b>
    </li>
  );
}

const Move = ({ rise }: { rise: number }) => (
  <span class={classes("standing-move", { good: rise > 0 })} role="img" aria-label={moveOf(rise)}>
    {rise > 0 ? "▲" : "▼"}
    {Math.abs(rise)}
  </span>
);
