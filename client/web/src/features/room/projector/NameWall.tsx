// People by name, filling their box. In a crowd the first are named, and the rest are animals.

import { KindTag } from "../../../game/track/marks";
import { teamOf } from "../../../game/track/teams";
import { t } from "../../../platform/i18n/i18n";
import type { SeatView } from "../../../protocol.gen";
import { Avatar } from "../../../ui/Avatar";
import { classes } from "../../../ui/classes";
import { hasRowEach, wallFor } from "./wallLayout";
import "./NameWall.css";

/** A longer name is set smaller. */
const SHORT_NAME = 14;

interface Props {
  people: readonly SeatView[];
  /** How many teams to sort them into. */
  teams?: number;
  /** Shows who is ready. */
  terms?: boolean;
  targets?: boolean;
  /** The most columns, for a wall that shares the screen. */
  widest?: number;
  onManage?(seat: number): void;
}

export function NameWall({
  people,
  teams = 0,
  terms = false,
  targets = false,
  widest,
  onManage,
}: Props) {
  const groups = teams
    ? Array.from({ length: teams }, (_, index) => people.filter((s) => s.terms.team === index + 1))
    : [people];
  const { columns, rows, named, unnamed } = wallFor(
    groups.map(({ length }) => length),
    widest,
  );
  return (
    <div class="wall-box">
      <div
        class={classes("wall stack", {
          teamed: teams > 0,
          "row-each": hasRowEach(teams),
          crowded: unnamed > 0,
        })}
        style={{
          "--columns": columns,
          "--rows": rows,
          "--crowd-side": Math.sqrt(unnamed),
        }}
      >
        {groups.map((group, index) => (
          <div key={index} data-color={teams ? teamOf(index + 1).color : undefined}>
            {teams > 0 && <h3 class="team-name">{teamOf(index + 1).name}</h3>}
            <ul>
              {group.slice(0, named).map((seat) => (
                <Tile
                  key={seat.seat}
                  seat={seat}
                  terms={terms}
                  targeted={targets}
                  onManage={onManage}
                />
              ))}
            </ul>
            {group.length > named && (
              <p class="throng">
                {group.slice(named).map(({ seat, avatar, name }) => (
                  <Avatar key={seat} of={avatar} name={name} />
                ))}
              </p>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

function Tile({
  seat,
  terms,
  targeted,
  onManage,
}: Pick<Props, "terms" | "onManage"> & { seat: SeatView; targeted: boolean }) {
  const { name, presence, ready } = seat;
  const target = targeted && seat.terms.target;
  return (
    <li class={classes("tile hstack", { away: presence === "away" })}>
      <Avatar of={seat.avatar} />
      {terms && ready && <i role="img" aria-label={t("ready")} />}
      <bdi class={classes("tile-name", { long: name.length > SHORT_NAME })} translate={false}>
        {name}
      </bdi>
      {presence === "away" && !seat.program ? (
        <small class="tag">{t("away")}</small>
      ) : (
        <KindTag seat={seat} />
      )}
      {!!target && <b>{target}</b>}
      {onManage && (
        <button
          type="button"
          class="bare cover"
          aria-label={t("Manage {name}", { name })}
          aria-haspopup="dialog"
          onClick={() => onManage(seat.seat)}
        />
      )}
    </li>
  );
}
