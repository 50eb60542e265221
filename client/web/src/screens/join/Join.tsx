// Join or watch: by a code, by a quick race, or from the public rooms.

import { useLayoutEffect, useState } from "preact/hooks";
import { count, rulesName } from "../../lib/format";
import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import type { Listing } from "../../protocol.gen";
import { RoomError } from "../../room/RoomError";
import { useClient, useSession } from "../../state/context";
import { useNow, useQuery } from "../../state/hooks";
import { playDeal, roomPath, useNavigation } from "../../state/navigation";
import { CODE_INPUT } from "../../ui/fields";
import { Screen } from "../../ui/Screen";

const REFRESH_EVERY = 4000;
const DEAL_CODE = /\/d\/|^\W*(\w\W*){12}$/;
const INLINE_ERRORS = ["bad_code", "unknown_room", "room_expired", "rate_limited"];

export function Join() {
  const { error } = useSession();
  const { goToRoom, raceAFriend } = useNavigation();
  const { savedName } = useClient().identity;
  const [code, setCode] = useState("");
  const [tried, setTried] = useState(false);
  const refresh = Math.floor(useNow(REFRESH_EVERY) / REFRESH_EVERY);
  const rooms = useQuery({ type: "list_rooms" }, { refresh }).answer?.rooms;
  const refusal = tried ? error.value : null;
  useLayoutEffect(() => document.querySelector<HTMLElement>(".code-field")?.focus(), []);

  const go = (type: "join" | "watch") => {
    setTried(true);
    if (DEAL_CODE.test(code) && !/\/[rw]\//.test(code)) playDeal(code);
    else goToRoom(type === "join" ? { type, code, name: savedName() } : { type, code });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    go("join");
  };

  if (refusal && !INLINE_ERRORS.includes(refusal.code)) {
    return <RoomError error={refusal} code={code} />;
  }
  return (
    <Screen kind="page" title="Join or watch">
      <form class="panel stack" onSubmit={submit}>
        <label class="stack">
          <span class="muted">Room code</span>
          <input
            {...CODE_INPUT}
            class="code-field"
            enterkeyhint="go"
            aria-invalid={!!refusal}
            value={code}
            onInput={(event) => setCode(event.currentTarget.value)}
          />
        </label>
        {refusal && (
          <p class="bad" role="alert">
            {refusal.reason} Check it with the host, or start a race of your own.
          </p>
        )}
        <div class="row">
          <button type="submit" class="primary">
            Join
          </button>
          <button type="button" onClick={() => go("watch")}>
            Watch
          </button>
        </div>
      </form>
      <section class="panel stack">
        <h2 class="muted">No code?</h2>
        <div class="row">
          <button type="button" onClick={() => navigate(pathTo("quick"))}>
            Quick race
          </button>
          <button type="button" onClick={raceAFriend}>
            Race a friend
          </button>
        </div>
      </section>
      <section class="panel people" aria-label="Public rooms">
        <h2 class="muted">Public rooms</h2>
        {rooms?.length === 0 && (
          <p>None is open right now. A quick race always finds you rivals.</p>
        )}
        <ul>
          {rooms?.map((room) => (
            <PublicRoom key={room.code} room={room} />
          ))}
        </ul>
      </section>
    </Screen>
  );
}

function PublicRoom({ room }: { room: Listing }) {
  const name = room.host ? `${room.host}'s room` : "Quick race";
  return (
    <li>
      <span class="grows">
        <b>{name}</b>
        <small class="muted">
          {rulesName(room.rules)} · {count(room.racers, "racer")} ·{" "}
          {room.running ? "racing now" : "waiting"}
        </small>
      </span>
      {room.open && (
        <a class="button" href={roomPath(room.code, true)} aria-label={`Join ${name}`}>
          Join
        </a>
      )}
      <a class="button" href={roomPath(room.code, false)} aria-label={`Watch ${name}`}>
        Watch
      </a>
    </li>
  );
}
