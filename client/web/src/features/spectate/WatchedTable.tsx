// Someone else's table, with their picks, misses and sets as they see them.

import { useRef } from "preact/hooks";
import type { Cards } from "../../engine/cards";
import { whyNot } from "../../game/cards/card";
import { CardRow } from "../../game/cards/Face";
import { badgesOf } from "../../game/partners/badges";
import { creditLine } from "../../game/partners/words";
import { Counter } from "../../game/play/Clock";
import { Found } from "../../game/play/Found";
import { Name, Names } from "../../game/review/Name";
import { TeamName } from "../../game/review/TeamName";
import { Table } from "../../game/table/Table";
import { useDealing } from "../../game/table/useDealing";
import { presence } from "../../game/track/lanes";
import { PlayerName } from "../../game/track/PlayerName";
import { teamOf } from "../../game/track/teams";
import { type BySeat, seatName } from "../../net/roomStore";
import { rich, t } from "../../platform/i18n/i18n";
import { formatName } from "../../platform/i18n/words";
import {
  type BoardView,
  COOLDOWN,
  FORMATS,
  type Rules,
  type RunView,
  type SeatView,
} from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import "./WatchedTable.css";

// A recorded or scripted claim has no picks of its own, so its first two are drawn this early.
const PICKS_AHEAD = [900, 450];
const CAPTION_TIME = 1500;
const NAMED = 3;
const picked = () => [t("Looking…"), t("One picked"), t("Two picked")];

interface Props {
  board: BoardView;
  rules: Rules;
  run: RunView;
  seats: BySeat<SeatView>;
  /** The race's time, which in a replay is not the present. */
  now: number;
  opensAt: number;
  /** The sets that were there, to list under the table. */
  sets?: readonly Cards[];
  over: boolean;
}

export function WatchedTable({ board, rules, run, seats, now, opensAt, sets, over }: Props) {
  const { shared, partners } = FORMATS[rules.format];
  const team = partners && run.terms.team;
  const crew = board.side?.partners ?? [];
  const section = useRef<HTMLElement>(null);
  const { slots, scanning } = useDealing(board, { opensAt });
  const seat = seats.get(run.seat);
  const { miss, plan, taken } = board;
  const missed = miss && now - miss.at < COOLDOWN + 200 ? miss.cards : [];
  const planned = plan?.cards.filter(
    (_, index) => plan.at - now < (PICKS_AHEAD[index] ?? -Infinity),
  );
  const shown = [...board.picks, ...(planned ?? [])];
  const badges = new Map([...badgesOf(board, seats)].filter(([card]) => shown.includes(card)));
  const picks = shown.filter((card) => !badges.has(card));

  function caption() {
    if (!shared && presence(run, seat)) return <p class="caption clipped">{presence(run, seat)}</p>;
    if (over) return <p class="caption clipped">{t("The race is over")}</p>;
    if (missed.length)
      return (
        <p class="caption clipped bad">
          {shared && !partners
            ? rich("{name} missed.", { name: <Name seat={miss?.seat} seats={seats} /> })
            : t("A miss.")}{" "}
          {whyNot(missed)}
        </p>
      );
    if (scanning) return <p class="caption clipped">{t("No set here: three more cards")}</p>;
    if (taken && now - taken.at < CAPTION_TIME && (shared || !picks.length)) {
      return (
        <p class="caption clipped good">
          {partners
            ? creditLine(board, seats)
            : shared
              ? rich("{name} took a set!", { name: <Name seat={taken.seat} seats={seats} /> })
              : t("A set!")}
        </p>
      );
    }
    const turn = board.side?.turn;
    if (turn)
      return (
        <p class="caption clipped">
          {rich("{name}'s turn", { name: <Name seat={turn} seats={seats} /> })}
        </p>
      );
    return <p class="caption clipped">{picked()[shared ? 0 : picks.length]}</p>;
  }

  return (
    <section class="watched vstack" ref={section}>
      <div class="heading">
        <h2>
          {team ? (
            <TeamName team={team} />
          ) : crew.length > 0 && crew.length <= NAMED ? (
            <span class="clipped">
              <Names of={crew} seats={seats} />
            </span>
          ) : shared ? (
            formatName(rules.format)
          ) : (
            <>
              <Avatar of={seat?.avatar} />
              <PlayerName seat={seat} />
            </>
          )}
        </h2>
        <Counter sets={board.step} />
      </div>
      {caption()}
      <Table
        label={
          team
            ? t("Team {team}", { team: teamOf(team).name })
            : shared
              ? t("The shared table")
              : t("{name}'s table", { name: seatName(run.seat, seats) })
        }
        rules={rules}
        slots={slots}
        scanning={scanning}
        picked={[...picks, ...missed]}
        badges={badges}
        lit={board.lit}
        shaking={missed}
        scored={taken?.cards}
        counter={() =>
          document.querySelector(`.lanes [data-seat="${taken?.seat}"] .score`) ??
          section.current?.querySelector("h2") ??
          null
        }
      />
      {sets ? (
        <ul class="found ltr there" aria-label={t("Sets that were there")}>
          {sets.map((cards) => (
            <li key={cards.join()}>
              <CardRow cards={cards} starter={rules.mode === "starter"} />
            </li>
          ))}
        </ul>
      ) : (
        rules.mode === "puzzle" && <Found sets={board.found} />
      )}
    </section>
  );
}
