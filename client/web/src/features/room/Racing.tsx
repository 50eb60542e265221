// The racer's screen: the table, with the track by it.

import { useRef } from "preact/hooks";
import { AtTable, Guidance } from "../../game/partners/AtTable";
import { badgesOf } from "../../game/partners/badges";
import { PartnerController } from "../../game/partners/controller";
import { Countdown, TimeLeft } from "../../game/play/Countdown";
import { Play } from "../../game/play/Play";
import { TurnOver } from "../../game/play/TurnOver";
import { Chart } from "../../game/review/Chart";
import { attending } from "../../game/review/standings";
import { LatestCall, useCall } from "../../game/track/LatestCall";
import { isUpperHalf, placeIn } from "../../game/track/lanes";
import { sidesOf } from "../../game/track/sides";
import { TEAMS_ALWAYS_SHOWN, Track } from "../../game/track/Track";
import { teamOf } from "../../game/track/teams";
import { useRoomStore } from "../../net/context";
import { setsOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { aimOf, formatName, ordinal } from "../../platform/i18n/words";
import { mediaQuery, showStandings } from "../../platform/storage/prefs";
import { FORMATS, type RaceView, type RoomView, type RunView } from "../../protocol.gen";
import { classes } from "../../ui/classes";
import { matchFormatOf, roundName } from "../match/round";
import { AskName } from "./AskName";
import { useOrder } from "./useOrder";
import "../../game/play/HintWait.css";
import "./Racing.css";

const CHARTED = 6;
/** Few enough animals in the pack that they do not draw the eye from the cards. */
const CROWD = 12;

const hasSidePanel = mediaQuery("(orientation: landscape) and (min-height: 35em)");
const tall = mediaQuery("(min-height: 50em), (orientation: landscape)");

interface Props {
  race: RaceView;
  order: readonly RunView[];
}

export function Racing({ race }: { race: RaceView }) {
  const { myBoard, mySeat, room, seats } = useRoomStore();
  const { partners, ranks } = FORMATS[race.rules.format];
  const order = useOrder();
  const startsAtTap = useRef(race.starts_at === null).current;
  return (
    <Play
      race={race}
      ready
      solo={false}
      title={titleOf({ race, order }, room.value, mySeat.value)}
      lead={
        <>
          <AskName />
          {partners && <AtTable />}
          {ranks && showStandings.value && <Field race={race} order={order} />}
        </>
      }
      Controller={partners ? PartnerController : undefined}
      badges={badgesOf(myBoard.value, seats.value, mySeat.value)}
      goal={<Goal race={race} order={order} />}
      placeOf={(seat) =>
        document.querySelector(`.lanes [data-seat="${seat}"] .avatar`) ??
        document.querySelector(".lanes .pack .runner")
      }
      cover={({ status }) => <TurnOver status={status} />}
    >
      {!startsAtTap && race.starts_at !== null && <Countdown until={race.starts_at} />}
    </Play>
  );
}

function titleOf({ race, order }: Props, room: RoomView | null, you: number | null) {
  const { round, rules, best } = race;
  if (!FORMATS[rules.format].ranks)
    return best ? t("Best: {sets}", { sets: setsOf(best) }) : formatName(rules.format);
  const { eliminates, hasEnd } = matchFormatOf(room);
  if (eliminates) return order.length > 2 ? t("Round {round}", { round }) : t("Final");
  if (room && hasEnd) return roundName(room, round);
  const racers = attending(order).length;
  // The lower half need not be told. Nor does a place go beside a counter that says "1 of 2".
  const mine = order.find((run) => run.seat === you && run.sets > 0);
  const place = (mine && placeIn(order, mine)) ?? 0;
  const isAhead = racers > 1 && place > 0 && isUpperHalf(place, racers);
  if (isAhead && !room?.teams && !race.rules.evened)
    return t("{place} of {racers}", { place: ordinal(place), racers });
  if (race.known_deal) return t("Race · known deal");
  return round > 1 ? t("Round {round}", { round }) : t("Race");
}

/** What wins the race, or for a moment what has just happened in it. */
function Goal({ race, order }: Props) {
  const { myRun, mySeat, seats } = useRoomStore();
  const { rules, cutoff_at } = race;
  const call = useCall(order, rules);
  const { target, team } = myRun.value?.terms ?? {};
  if (FORMATS[rules.format].partners) {
    return (
      <span>
        <Guidance rules={rules} />{" "}
        {FORMATS[rules.format].ranks && cutoff_at && <TimeLeft until={cutoff_at} />}
      </span>
    );
  }
  if (cutoff_at && !FORMATS[rules.format].one_table) {
    return (
      <span>
        {t("Someone has finished.")} <TimeLeft until={cutoff_at} />
      </span>
    );
  }
  if (call && showStandings.value)
    return <LatestCall call={call} seats={seats.value} you={mySeat.value} />;
  const sets = setsOf(target ?? 0);
  const evened = rules.seconds
    ? t("Your target is {sets}. The highest share of a target wins.", { sets })
    : t("You need {sets}. The first to their own target wins.", { sets });
  return (
    <span>
      {team ? `${t("You race for {team}.", { team: teamOf(team).name })} ` : ""}
      {target ? evened : aimOf(rules)}
    </span>
  );
}

function Field({ race, order }: Props) {
  const { mySeat, room, seats, teams: scores } = useRoomStore();
  const { rules } = race;
  const you = mySeat.value;
  const { partners, one_table } = FORMATS[rules.format];
  const teams = room.value?.teams ?? 0;
  const most = hasSidePanel.value ? (rules.mode === "puzzle" ? 6 : 8) : tall.value ? 5 : 3;
  // The line of partners takes a row's height.
  const rowsFor = (racers: number) =>
    partners
      ? Math.min(most - 1, sidesOf(order).length)
      : Math.max(Math.min(teams, TEAMS_ALWAYS_SHOWN), Math.min(most, teams + racers));
  // Above the table the track keeps its first height, so that a latecomer's lane moves no card.
  const atFirst = useRef(Math.max(order.length, rules.seconds ? 2 : 1)).current;
  const height = rowsFor(hasSidePanel.value ? order.length : atFirst);
  const rows = Math.min(rowsFor(order.length), height + 1);
  return (
    <>
      <div
        class={classes("rivals", {
          shared: one_table,
          thin: !tall.value && rows > 2,
        })}
        style={{ "--height": height, "--rows": Math.max(rows, height) }}
      >
        <Track
          order={order}
          // They change with the runs, and so are drawn at the pace of `order`.
          teams={scores.peek()}
          seats={seats.value}
          rules={rules}
          rows={rows}
          crowd={CROWD}
          you={you}
        />
      </div>
      {hasSidePanel.value && !partners && order.length <= CHARTED && rules.mode !== "puzzle" && (
        <div class="panel paper">
          <Chart runs={order} seats={seats.value} you={you} />
        </div>
      )}
    </>
  );
}
