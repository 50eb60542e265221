// My place on a daily puzzle in each of my groups.

import { useNow, useQuery } from "../../net/hooks";
import { t } from "../../platform/i18n/i18n";
import { ordinal } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import { titleOfRoom } from "../group/Keep";

const REFRESH_EVERY = 60_000;

export function GroupPlaces({ day }: { day: string }) {
  const minute = Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY);
  const { answer } = useQuery({ type: "get_my_rooms", day }, { refresh: minute });
  if (!answer?.rooms.length) return null;
  const lacksPlace = answer.rooms.some(({ daily, role }) => !daily && role === "member");
  return (
    <section class="panel people" aria-label={t("My groups")}>
      <ul>
        {answer.rooms.map(({ daily, ...room }) => (
          <li key={room.id}>
            <a class="who hstack" href={pathTo("kept", room.id)}>
              <bdi>{titleOfRoom(room)}</bdi>
            </a>
            {daily ? (
              <b>
                {t("{place} of {racers}", { place: ordinal(daily.place), racers: daily.solvers })}
              </b>
            ) : (
              <span class="muted">{t("No place")}</span>
            )}
          </li>
        ))}
      </ul>
      {lacksPlace && <p class="muted small">{t("Only a first attempt ranks.")}</p>}
    </section>
  );
}
