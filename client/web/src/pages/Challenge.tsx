// A challenge link: its ranking, and an attempt at it against the ghosts.

import { useEffect, useState } from "preact/hooks";
import { navigate, route } from "../app/router";
import { clockTime, count, ordinal, rulesName } from "../app/words";
import { useAnswer, useVisit } from "../net/hooks";
import { randomId, savedName } from "../net/identity";
import { race, room } from "../net/mirror";
import { type Entry, enter, trouble } from "../net/session";
import type { Challenge as Details, Placing } from "../protocol.gen";
import { Inside } from "../room/Room";
import { noteRound, roundAt } from "../solo/rounds";
import { Pager } from "../ui/fields";
import { Loading, Problem } from "../ui/Problem";
import { Screen } from "../ui/Screen";
import { publicUrl, share } from "../ui/share";
import { OwnName } from "./OwnName";

const slotOf = (id: string) => `challenge ${id}`;

export function Challenge({ id }: { id: string }) {
  const { round } = route.value.hidden;
  return round ? <Attempt id={id} round={round} /> : <Ranking id={id} />;
}

function Attempt({ id, round }: { id: string; round: string }) {
  const entry: Entry = { type: "take_challenge", challenge: id, round, name: savedName() };
  const ready = useVisit(entry);
  const over = race.value?.phase === "over";
  useEffect(() => {
    if (ready) noteRound(slotOf(id), round, over);
    // From here a reload leads to the ranking, never to another attempt.
    if (ready && over) history.replaceState({}, "");
  }, [ready, over]);
  if (!trouble.value) {
    return ready && room.value ? <Inside room={room.value} /> : <Loading title="Challenge" />;
  }
  return (
    <Problem trouble={trouble.value}>
      {trouble.value.code === "replaced" && (
        <button type="button" class="primary" onClick={() => enter(entry)}>
          Continue here
        </button>
      )}
    </Problem>
  );
}

function Ranking({ id }: { id: string }) {
  const [offset, setOffset] = useState(0);
  const { answer, trouble } = useAnswer({ type: "get_challenge", id, offset });
  if (trouble) return <Problem trouble={trouble} />;
  if (!answer) return <Loading title="Challenge" />;

  const link = publicUrl(`/c/${answer.id}`);
  const unfinished = roundAt(slotOf(id));
  const attempt = () =>
    navigate(location.pathname, { hidden: { round: unfinished ?? randomId() } });
  const isNew = answer.would_rank || unfinished !== undefined;
  return (
    <Screen
      kind="page"
      title="Challenge"
      footer={
        <>
          <button
            type="button"
            class={isNew ? undefined : "primary"}
            onClick={() => share(link, "Challenge link")}
          >
            Share challenge
          </button>
          <button type="button" class={isNew ? "primary" : undefined} onClick={attempt}>
            {unfinished ? "Continue" : isNew ? "Start race" : "Race for fun"}
          </button>
        </>
      }
    >
      <section class="panel results">
        <h2>{headline(answer)}</h2>
        <p class="muted">{rulesName(answer.rules)}</p>
        {answer.would_rank ? (
          <>
            <p>
              You get the same cards, and race their recorded run as a ghost. Only your first
              attempt ranks.
            </p>
            <OwnName />
          </>
        ) : (
          <p>
            {answer.yours
              ? "Send this link to a friend: "
              : "You have seen this deal, so a new attempt will not rank."}
            {answer.yours && <code class="address">{link}</code>}
          </p>
        )}
      </section>
      <section class="panel people" aria-label="Ranking">
        <h3>Ranking · {count(answer.total, "run")}</h3>
        <ul>
          {answer.ranking.map((placing, index) => (
            <Line key={offset + index} placing={placing} />
          ))}
        </ul>
        <Pager offset={offset} total={answer.total} onChange={setOffset} />
      </section>
    </Screen>
  );
}

function headline({ by, yours, total }: Details): string {
  if (!yours) return `${by} challenges you`;
  return total > 1 ? `You are ${ordinal(yours.place)} of ${total}` : "Your challenge is ready";
}

const Line = ({ placing }: { placing: Placing }) => (
  <li>
    <span class="muted">{placing.place}</span>
    <span class="who">
      <bdi>{placing.name}</bdi>
      {placing.you && <small class="tag">you</small>}
    </span>
    <span>{placing.time === null ? count(placing.sets, "set") : clockTime(placing.time)}</span>
    {placing.replay && <a href={`/replay/${placing.replay}`}>Replay</a>}
  </li>
);
