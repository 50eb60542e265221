// A challenge link: its ranking, and the button that starts an attempt.

import { useState } from "preact/hooks";
import { clockTime, count, ordinal, rulesName } from "../../lib/format";
import { challengeSlot, savedRound } from "../../lib/rounds";
import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { randomId } from "../../net/identity";
import type { Challenge as Details, Placing } from "../../protocol.gen";
import { useQuery } from "../../state/hooks";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Pager } from "../../ui/fields";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";

export function Challenge({ id }: { id: string }) {
  const publicUrl = usePublicUrl();
  const [offset, setOffset] = useState(0);
  const { answer, error } = useQuery({ type: "get_challenge", id, offset });
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title="Challenge" />;

  const link = publicUrl(pathTo("challenge", answer.id));
  const unfinished = savedRound(challengeSlot(id));
  const attempt = () => navigate(location.pathname, { state: { round: unfinished ?? randomId() } });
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
    {placing.replay && <a href={pathTo("replay", placing.replay)}>Replay</a>}
  </li>
);
