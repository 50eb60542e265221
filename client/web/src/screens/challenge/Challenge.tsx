// A challenge link: its ranking, and the button that starts an attempt.

import { useRef, useState } from "preact/hooks";
import { clockTime, count, ordinal, rulesName } from "../../lib/format";
import { challengeSlot, savedRound } from "../../lib/rounds";
import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { randomId } from "../../net/identity";
import { type Challenge as Details, MAX_NAME_LENGTH, type Placing } from "../../protocol.gen";
import { useClient } from "../../state/context";
import { useQuery } from "../../state/hooks";
import { mayShowPlace } from "../../track/field";
import { Avatar } from "../../ui/Avatar";
import { ErrorScreen, Loading } from "../../ui/ErrorScreen";
import { Pager } from "../../ui/fields";
import { OwnName } from "../../ui/OwnName";
import { Screen } from "../../ui/Screen";
import { share, usePublicUrl } from "../../ui/share";
import { showError } from "../../ui/toast";

const TYPING_PAUSE = 400;

export function Challenge({ id }: { id: string }) {
  const publicUrl = usePublicUrl();
  const [offset, setOffset] = useState(0);
  const [renames, setRenames] = useState(0);
  const round = savedRound(challengeSlot(id));
  const { answer, error } = useQuery(
    { type: "get_challenge", id, offset, round },
    { refresh: renames },
  );
  if (error) return <ErrorScreen error={error} />;
  if (!answer) return <Loading title="Challenge" />;

  const link = publicUrl(pathTo("challenge", answer.id));
  const unfinished = answer.resumable ? round : undefined;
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
        <h2>
          <Headline challenge={answer} />
        </h2>
        <p class="muted">{rulesName(answer.rules)}</p>
        {answer.would_rank && unfinished && (
          <p>Your first attempt is still going, and it will rank.</p>
        )}
        {answer.would_rank && !unfinished && (
          <>
            <p>
              You get the same cards, and race their recorded run as a ghost.{" "}
              {!!answer.rules.seconds && "The most sets rank highest. "}
              Only your first attempt ranks.
            </p>
            <OwnName />
          </>
        )}
        {!answer.would_rank && (
          <p>
            {answer.yours
              ? "Send this link to a friend: "
              : "You have seen this deal, so a new attempt will not rank."}
            {answer.yours && <code class="address">{link}</code>}
          </p>
        )}
        {answer.sent_by_you && (
          <SenderName challenge={answer} onSaved={() => setRenames(Date.now())} />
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

function Headline({ challenge: { by, yours, total, sent_by_you } }: { challenge: Details }) {
  if (!yours) {
    return (
      <>
        <bdi>{by}</bdi> challenges you
      </>
    );
  }
  const isFresh = sent_by_you && total === 1;
  if (isFresh) return <>Your challenge is ready</>;
  if (!mayShowPlace(yours.place, total)) return <>Your run is in the ranking</>;
  return (
    <>
      You are {ordinal(yours.place)} of {total}
    </>
  );
}

/** Saved as it is typed, since the next tap may be Share. */
function SenderName({ challenge, onSaved }: { challenge: Details; onSaved(): void }) {
  const { identity, session } = useClient();
  const [first] = useState(challenge.by);
  const pause = useRef<number | undefined>(undefined);
  const save = (name: string) =>
    session
      .query({ type: "make_challenge", replay: challenge.yours?.replay ?? "", name })
      .then(() => {
        identity.saveName(name);
        onSaved();
      }, showError);
  return (
    <label class="field name">
      Your name
      <input
        defaultValue={first}
        maxLength={MAX_NAME_LENGTH}
        dir="auto"
        autocomplete="off"
        onInput={({ currentTarget: { value } }) => {
          clearTimeout(pause.current);
          pause.current = setTimeout(() => save(value.trim()), TYPING_PAUSE);
        }}
      />
    </label>
  );
}

const Line = ({ placing }: { placing: Placing }) => (
  <li>
    <span class="muted">{placing.place}</span>
    <Avatar of={placing.avatar} />
    <span class="who">
      <bdi>{placing.name}</bdi>
      {placing.program && <small class="tag">bot</small>}
      {placing.you && <small class="tag">you</small>}
    </span>
    {placing.hints > 0 && <small class="muted">{count(placing.hints, "hint")}</small>}
    <span>{placing.time === null ? count(placing.sets, "set") : clockTime(placing.time)}</span>
    {placing.replay && <a href={pathTo("replay", placing.replay)}>Replay</a>}
  </li>
);
