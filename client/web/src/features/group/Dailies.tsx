// The members' times on today's daily puzzle, and the week's table.

import { clockTime, dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { hintsOf, pausesOf } from "../../platform/i18n/words";
import type { DailyResult, Member, RoomPage } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { sharingNotice } from "./Keep";

export const Who = ({ member: { face }, page }: { member: Member; page: RoomPage }) => (
  <span class="who hstack">
    <Avatar of={face.avatar} />
    <bdi>{shownName(face.name, face.name_key)}</bdi>
    {face.seat === page.you && <small class="tag">{t("you")}</small>}
  </span>
);

const timeOfResult = ({ time }: DailyResult) => (time === null ? t("gave up") : clockTime(time));

export function Today({ page }: { page: RoomPage }) {
  const tried = page.members
    .flatMap((member) => {
      const result = member.dailies.at(-1);
      return result ? { member, result } : [];
    })
    .sort((a, b) => (a.result.place ?? Number.MAX_VALUE) - (b.result.place ?? Number.MAX_VALUE));
  return (
    <section class="panel people" aria-label={t("Today's puzzle")}>
      <h2 class="muted">{t("Today's puzzle")}</h2>
      {!tried.length && <p>{t("Nobody here has solved it yet.")}</p>}
      <ul>
        {tried.map(({ member, result }) => (
          <li key={member.face.seat}>
            <span class="muted">{result.place ?? "–"}</span>
            <Who member={member} page={page} />
            {result.hints > 0 && <small class="muted">{hintsOf(result.hints)}</small>}
            {result.pauses > 0 && <small class="muted">{pausesOf(result.pauses)}</small>}
            <b>{timeOfResult(result)}</b>
          </li>
        ))}
      </ul>
      <p class="muted small">
        {sharingNotice()} {t("Only a first attempt ranks.")}
      </p>
    </section>
  );
}

export function Week({ page }: { page: RoomPage }) {
  const players = page.members.filter(({ dailies }) => dailies.some(Boolean));
  if (!players.length) return null;
  return (
    <section class="panel stack" aria-label={t("The last seven days")}>
      <h2 class="muted">{t("The last seven days")}</h2>
      <table class="week">
        <thead>
          <tr>
            <th scope="col">
              <span class="unseen">{t("Name")}</span>
            </th>
            {page.days.map((day) => (
              <th key={day} scope="col">
                <abbr title={dayName(day)}>{dayName(day, { weekday: "narrow" })}</abbr>
              </th>
            ))}
            <th scope="col">{t("Points")}</th>
          </tr>
        </thead>
        <tbody>
          {players.map((member) => (
            <tr key={member.face.seat}>
              <th scope="row">
                <Who member={member} page={page} />
              </th>
              {member.dailies.map((result, day) => (
                <td
                  key={page.days[day]}
                  class={result?.place === 1 ? "good" : undefined}
                  title={result ? timeOfResult(result) : undefined}
                >
                  {result ? (result.place ?? "–") : ""}
                </td>
              ))}
              <td>
                <b>{member.week_points ?? "–"}</b>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted small">
        {t(
          "Each day shows a place. Solving earns a point, plus one for each solver whom you beat or tie.",
        )}
      </p>
    </section>
  );
}
