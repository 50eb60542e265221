// The kept rooms that I am a member of, with who is there now.

import { useQuery } from "../../net/hooks";
import { openRoom } from "../../net/navigation";
import { localized } from "../../net/roomStore";
import { rich, t } from "../../platform/i18n/i18n";
import { dateOf, listOf } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import type { MyRoom } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { StartLesson } from "../classes/StartLesson";
import { hasLesson, useClassPage } from "../classes/useClassPage";
import { titleOfRoom } from "./Keep";
import { askingToJoin } from "./Newcomers";

export function MyRooms({ refresh }: { refresh: number }) {
  const rooms = useQuery({ type: "get_my_rooms" }, { refresh }).answer?.rooms ?? [];
  if (!rooms.length) return null;
  return (
    <section class="panel people my-rooms" aria-label={t("My rooms")}>
      <h2 class="muted">{t("My rooms")}</h2>
      <ul>
        {rooms.map((room) => (
          <li key={room.id}>
            <span class="grows">
              <a href={pathTo("kept", room.id)}>
                <bdi>{titleOfRoom(room)}</bdi>
              </a>
              {room.role !== "pupil" && (
                <small class={room.here ? "good" : "muted"}>
                  <Present room={room} />
                </small>
              )}
              {room.requests > 0 && <small class="good">{askingToJoin(room.requests)}</small>}
            </span>
            {room.role === "teacher" ? (
              <ToLesson code={room.code} />
            ) : (
              <button
                type="button"
                aria-label={t("Enter {room}", { room: titleOfRoom(room) })}
                onClick={() => openRoom(room.code)}
              >
                {t("room|Enter")}
              </button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Who is here does not tell: a teacher stays in the room after a lesson. */
function ToLesson({ code }: { code: string }) {
  const own = useClassPage(code);
  return <StartLesson code={code} isOpen={own && hasLesson(own.page)} primary={false} />;
}

function Present({ room: { faces, here, running, visited_at } }: { room: MyRoom }) {
  if (!here) return <>{t("Nobody is here. Last visit: {date}", { date: dateOf(visited_at) })}</>;
  const named = faces.map(localized).map(({ seat, name, avatar }) => (
    <span key={seat}>
      <Avatar of={avatar} /> <bdi>{name}</bdi>
    </span>
  ));
  const count = here - faces.length;
  const names = listOf(count ? [...named, t("{count} more", { count })] : named);
  return running ? rich("Racing now: {names}", { names }) : rich("Here now: {names}", { names });
}
