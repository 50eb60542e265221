// A kept room's page: the daily puzzle among its members, head-to-head scores and past matches.

import { useState } from "preact/hooks";
import { Names } from "../../game/review/Name";
import { TeamName } from "../../game/review/TeamName";
import { useNow, useQuery } from "../../net/hooks";
import { openRoom } from "../../net/navigation";
import { bySeat, localized } from "../../net/roomStore";
import { dotted } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { dateAndTime, listOf, roundsOf } from "../../platform/i18n/words";
import { pathTo } from "../../platform/routing/routes";
import type { Member, PastMatch, RoomPage } from "../../protocol.gen";
import { Picture } from "../../ui/Avatar";
import { Loading, Screen } from "../../ui/Screen";
import { ClassPage } from "../classes/ClassPage";
import { Today, Week, Who } from "./Dailies";
import { GroupSettings } from "./GroupSettings";
import { titleOfRoom } from "./Keep";
import { Newcomers } from "./Newcomers";
import { SharedBests } from "./SharedBests";
import { WithGroup } from "./WithGroup";
import "./KeptRoom.css";

const REFRESH_EVERY = 10_000;

export function KeptRoom({ id }: { id: string }) {
  const [changes, setChanges] = useState(0);
  const refresh = `${Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY)} ${changes}`;
  const onChanged = () => setChanges(changes + 1);
  return (
    <WithGroup id={id} title={t("Room")} refresh={refresh}>
      {({ role, code }) =>
        role === "member" ? <Loaded {...{ code, refresh, onChanged }} /> : <ClassPage code={code} />
      }
    </WithGroup>
  );
}

function Loaded({
  code,
  refresh,
  onChanged,
}: {
  code: string;
  refresh: string;
  onChanged(): void;
}) {
  const { answer: page } = useQuery({ type: "get_room_page", code }, { refresh });
  // A refusal means that the room has just gone, as the list will soon say.
  if (!page) return <Loading title={t("Room")} />;
  const me = page.members.find(({ face }) => face.seat === page.you);
  const newcomers = page.room.owned && <Newcomers page={page} onChanged={onChanged} />;
  const isAsked = page.requests.length > 0;
  return (
    <Screen
      kind="wide"
      title={titleOfRoom(page.room)}
      footer={
        <>
          {!me?.dailies.at(-1) && (
            <a class="button" href={pathTo("today")}>
              {t("Today's puzzle")}
            </a>
          )}
          <button type="button" class="primary" onClick={() => openRoom(code)}>
            {t("Enter the room")}
          </button>
        </>
      }
    >
      <div class="column">
        {isAsked && newcomers}
        <Today page={page} />
        <Week page={page} />
      </div>
      <div class="column">
        <SharedBests page={page} />
        <Members page={page} />
        {!isAsked && newcomers}
        <PastMatches page={page} />
        <GroupSettings page={page} onChanged={onChanged} />
      </div>
    </Screen>
  );
}

function Members({ page }: { page: RoomPage }) {
  const others = page.members.filter(({ face }) => face.seat !== page.you);
  const score = ({ won, lost }: Member) =>
    won + lost > 0 && (
      <b role="img" aria-label={t("You won {won} and lost {lost}", { won, lost })}>
        {won} – {lost}
      </b>
    );
  return (
    <section class="panel people" aria-label={t("Head to head")}>
      <h2 class="muted">{t("Head to head, your wins first")}</h2>
      {!others.length && <p>{t("Whoever takes a seat in this room becomes a member.")}</p>}
      <ul>
        {others.map((member) => (
          <li key={member.face.seat}>
            <Who member={member} page={page} />
            {member.here && (
              <small class="good" role="img" aria-label={t("here now")} title={t("here now")}>
                ●
              </small>
            )}
            {score(member)}
          </li>
        ))}
      </ul>
    </section>
  );
}

function PastMatches({ page: { matches, you } }: { page: RoomPage }) {
  const leaders = ({ teams, faces }: PastMatch) =>
    teams.length ? (
      listOf(teams.map((team) => <TeamName key={team} team={team} />))
    ) : (
      <Names of={faces} seats={bySeat(faces.map(localized))} you={you} />
    );
  return (
    <section class="panel people" aria-label={t("Past matches")}>
      <h2 class="muted">{t("Past matches")}</h2>
      {!matches.length && <p>{t("Race here, and your matches will show.")}</p>}
      <ul>
        {matches.map((match) => (
          <li key={match.id}>
            <span class="grows">
              <b>
                <Picture name="trophy" /> {leaders(match)}
              </b>
              <small class="muted">{dotted(dateAndTime(match.at), roundsOf(match.rounds))}</small>
            </span>
            <a href={pathTo("report", match.id)}>{t("Report")}</a>
          </li>
        ))}
      </ul>
    </section>
  );
}
