// The daily puzzles, a month at a time, with the streak.

import { useState } from "preact/hooks";
import { useStats } from "../../game/alone/stats";
import { dayName } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { remember, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { FIRST_DAY } from "../../protocol.gen";
import { Screen } from "../../ui/Screen";
import "./Days.css";

/** Any seven days from a Monday. */
const WEEK = [1, 2, 3, 4, 5, 6, 7].map((day) => `2024-01-0${day}`);

export function Days() {
  const stats = useStats();
  const [chosen, setChosen] = useState(remembered().month);

  // Dates here are only labels for the server's days, so all the arithmetic is in UTC.
  const shown = chosen ?? stats.today.slice(0, 7);
  const first = new Date(shown);
  const date = (day: number, months = 0) =>
    new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + months, day));
  const turn = (months: number) => {
    const month = date(1, months).toISOString().slice(0, 7);
    remember({ month });
    setChosen(month);
  };
  const days = Array.from({ length: date(0, 1).getUTCDate() }, (_, index) =>
    date(index + 1)
      .toISOString()
      .slice(0, 10),
  );
  const month = dayName(shown, { month: "long", year: "numeric" });

  return (
    <Screen
      kind="page"
      title={t("Daily puzzles")}
      footer={
        <a class="button primary" href={pathTo("today")}>
          {t("Today's puzzle")}
        </a>
      }
    >
      <section class="panel results stack">
        <h2>
          {stats.streak
            ? t("A streak of {days, plural, one{# day} other{# days}}", { days: stats.streak })
            : t("No streak yet")}
        </h2>
        <p class="muted">
          {t("Solve each puzzle on its own day to keep a streak. Past days stay open.")}
        </p>
      </section>
      <section class="panel stack">
        <div class="pager">
          <button type="button" disabled={FIRST_DAY.startsWith(shown)} onClick={() => turn(-1)}>
            {t("Earlier")}
          </button>
          <h2>{month}</h2>
          <button type="button" disabled={stats.today.startsWith(shown)} onClick={() => turn(1)}>
            {t("Later")}
          </button>
        </div>
        <div class="calendar">
          {WEEK.map((weekday) => (
            <small key={weekday} aria-hidden="true">
              {dayName(weekday, { weekday: "short" })}
            </small>
          ))}
          {days.map((day, index) => {
            const solved = stats.days.includes(day);
            const late = stats.late?.includes(day);
            const name = { day: dayName(day) };
            const style = index ? undefined : { gridColumn: String(date(1).getUTCDay() || 7) };
            return day > stats.today ? (
              <span key={day} style={style}>
                {index + 1}
              </span>
            ) : (
              <a
                key={day}
                style={style}
                href={pathTo("day", day)}
                class={late ? "late" : solved ? "solved" : undefined}
                aria-label={
                  late
                    ? t("{day}, solved late", name)
                    : solved
                      ? t("{day}, solved", name)
                      : name.day
                }
                aria-current={day === stats.today ? "date" : undefined}
              >
                {index + 1}
              </a>
            );
          })}
        </div>
        {days.some((day) => stats.late?.includes(day)) && (
          <small class="muted">
            {t("A day with a dashed outline was solved late, outside the streak.")}
          </small>
        )}
      </section>
    </Screen>
  );
}
