// The daily puzzles, a month at a time, with the streak.

import { useState } from "preact/hooks";
import { count, dayName } from "../../lib/format";
import { pathTo } from "../../lib/routes";
import { useQuery } from "../../state/hooks";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Screen } from "../../ui/Screen";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export function Days() {
  const { answer: stats, error } = useQuery({ type: "get_stats" });
  const [monthsBack, setMonthsBack] = useState(0);
  if (error) return <ErrorScreen error={error} />;
  if (!stats) return <Loading title="Daily puzzles" />;

  // Dates here are only labels for the server's days, so all the arithmetic is in UTC.
  const today = new Date(stats.today);
  const date = (day: number, months = 0) =>
    new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - monthsBack + months, day));
  const days = Array.from({ length: date(0, 1).getUTCDate() }, (_, index) =>
    date(index + 1)
      .toISOString()
      .slice(0, 10),
  );
  const month = date(1).toLocaleDateString("en-GB", {
    timeZone: "UTC",
    month: "long",
    year: "numeric",
  });

  return (
    <Screen
      kind="page"
      title="Daily puzzles"
      footer={
        <a class="button primary" href={pathTo("today")}>
          Today's puzzle
        </a>
      }
    >
      <section class="panel results">
        <h2>{stats.streak ? `A streak of ${count(stats.streak, "day")}` : "No streak yet"}</h2>
        <p class="muted">Solve each puzzle on its own day to keep a streak. Past days stay open.</p>
      </section>
      <section class="panel stack">
        <div class="pager">
          <button type="button" onClick={() => setMonthsBack(monthsBack + 1)}>
            Earlier
          </button>
          <h2>{month}</h2>
          <button
            type="button"
            disabled={!monthsBack}
            onClick={() => setMonthsBack(monthsBack - 1)}
          >
            Later
          </button>
        </div>
        <div class="calendar">
          {WEEKDAYS.map((weekday) => (
            <small key={weekday} aria-hidden="true">
              {weekday}
            </small>
          ))}
          {days.map((day, index) => {
            const solved = stats.days.includes(day);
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
                class={solved ? "solved" : undefined}
                aria-label={dayName(day) + (solved ? ", solved" : "")}
                aria-current={day === stats.today ? "date" : undefined}
              >
                {index + 1}
              </a>
            );
          })}
        </div>
      </section>
    </Screen>
  );
}
