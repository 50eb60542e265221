// My rounds, newest first.

import { useState } from "preact/hooks";
import { heard } from "../../game/alone/heard";
import { mayShowPlace } from "../../game/track/lanes";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { clockTime, dayName, dotted, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import {
  dateAndTime,
  entrantsOf,
  listOf,
  pausesOf,
  placeOf,
  rulesName,
} from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { type Company, FORMATS, type Round } from "../../protocol.gen";
import { Pager } from "../../ui/fields";

const SHOWN_OFFLINE = 20;

export function History() {
  const [offset, setOffset] = useState(0);
  // It grows as this browser's rounds are counted.
  const refresh = heard.value?.stats.rounds;
  const history = useQuery({ type: "get_history", offset, company: true }, { refresh }).answer;
  const isOffline = useClient().connection.isOffline.value;
  const lastHeard = isOffline ? heard.value?.stats.recent.slice(0, SHOWN_OFFLINE) : [];
  const rounds = history?.rounds ?? lastHeard ?? [];
  if (isOffline && !history && !rounds.length) return null;
  return (
    <section class="panel people" aria-label={t("History")}>
      <h2 class="muted">{t("History")}</h2>
      {history?.total === 0 && (
        <p>
          {t("Nothing yet.")}{" "}
          <a href={pathTo("home")}>{t("Play a round, and it will show here.")}</a>
        </p>
      )}
      <ul>
        {rounds.map((round) => (
          <HistoryLine
            key={round.replay}
            round={round}
            company={history?.company?.find(({ replay }) => replay === round.replay)}
          />
        ))}
      </ul>
      <Pager offset={offset} total={history?.total ?? 0} onChange={setOffset} />
    </section>
  );
}

export const titleOf = ({ day, rules }: Round) =>
  day ? t("Daily, {day}", { day: dayName(day) }) : rulesName(rules);

export const resultOf = ({ time, rules, sets, side_sets }: Round) =>
  time === null || !FORMATS[rules.format].ranks ? setsOf(side_sets ?? sets) : clockTime(time);

function HistoryLine({ round, company }: { round: Round; company?: Company }) {
  const { rivals = [], rival_keys = [], challenge, new_takers = 0 } = company ?? {};
  const names = rivals.map((name, index) => (
    <bdi key={index}>{shownName(name, rival_keys[index])}</bdi>
  ));
  const { partners } = FORMATS[round.rules.format];
  const quiet = round.kind !== "challenge" && !mayShowPlace(round.place, round.racers);
  return (
    <li>
      <span class="grows">
        <b>{titleOf(round)}</b>
        {names.length > 0 && (
          <small>
            {partners
              ? rich("With {names}", { names: listOf(names) })
              : rich("Against {names}", { names: listOf(names) })}
          </small>
        )}
        <small class="muted">
          {dotted(
            dateAndTime(round.started_at),
            quiet ? entrantsOf(round) : placeOf(round),
            round.target && t("target {target}", { target: round.target }),
            round.pauses && pausesOf(round.pauses),
          )}
        </small>
        {new_takers > 0 && (
          <small class="news">
            {t("{count, plural, one{# new attempt} other{# new attempts}} at your challenge", {
              count: new_takers,
            })}
          </small>
        )}
      </span>
      <span>{resultOf(round)}</span>
      <span class="links">
        <a href={pathTo("replay", round.replay)}>{t("Replay")}</a>
        {challenge && <a href={pathTo("challenge", challenge)}>{t("Challenge")}</a>}
        {round.match && <a href={pathTo("report", round.match)}>{t("Report")}</a>}
      </span>
    </li>
  );
}
