// A challenge link: its ranking, and the button that starts an attempt.

import { useRef, useState } from "preact/hooks";
import { Primer } from "../../game/play/Primer";
import { mayShowPlace } from "../../game/track/lanes";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { randomId } from "../../net/identity";
import { sendProfile } from "../../net/profile";
import { clockTime, dotted, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { shownName } from "../../platform/i18n/names";
import { hintsOf, ordinal, pausesOf, rulesName } from "../../platform/i18n/words";
import { navigate } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { challengeSlot, savedRound } from "../../platform/storage/unfinishedRounds";
import { type Challenge as Details, MAX_NAME_LENGTH, type Placing } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { ErrorScreen } from "../../ui/ErrorScreen";
import { NAME_INPUT, Pager } from "../../ui/fields";
import { OwnName } from "../../ui/OwnName";
import { Loading, Screen } from "../../ui/Screen";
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
  if (!answer) return <Loading title={t("Challenge")} />;

  const link = publicUrl(pathTo("challenge", answer.id));
  const unfinished = answer.resumable ? round : undefined;
  const attempt = () => navigate(location.pathname, { state: { round: unfinished ?? randomId() } });
  const isNew = answer.would_rank || unfinished !== undefined;
  return (
    <Screen
      kind="page"
      title={t("Challenge")}
      footer={
        <>
          <button
            type="button"
            class={isNew ? undefined : "primary"}
            onClick={() => share(link, t("Challenge link copied."))}
          >
            {t("Share challenge")}
          </button>
          <button type="button" class={isNew ? "primary" : undefined} onClick={attempt}>
            {unfinished ? t("Continue") : isNew ? t("Start race") : t("Race for fun")}
          </button>
        </>
      }
    >
      <section class="panel results stack">
        <h2>
          <Headline challenge={answer} />
        </h2>
        <p class="muted">{rulesName(answer.rules)}</p>
        {answer.would_rank && unfinished && (
          <p>{t("Your first attempt is still going, and it will rank.")}</p>
        )}
        {answer.would_rank && !unfinished && (
          <>
            <p>
              {answer.rules.seconds
                ? t(
                    "You get the same cards, and race their recorded run as a ghost. The most sets rank highest. Only your first attempt ranks.",
                  )
                : t(
                    "You get the same cards, and race their recorded run as a ghost. Only your first attempt ranks.",
                  )}
            </p>
            <OwnName />
          </>
        )}
        {!answer.would_rank && (
          <p>
            {answer.yours
              ? rich("Send this link to a friend: {link}", {
                  link: <code class="address">{link}</code>,
                })
              : t("You have seen this deal, so a new attempt will not rank.")}
          </p>
        )}
        {answer.sent_by_you && (
          <SenderName challenge={answer} onSaved={() => setRenames(Date.now())} />
        )}
      </section>
      <Primer />
      <section class="panel people" aria-label={t("Ranking")}>
        <h3>{t("Ranking · {runs, plural, one{# run} other{# runs}}", { runs: answer.total })}</h3>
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

function Headline({
  challenge: { by, by_key, yours, total, sent_by_you },
}: {
  challenge: Details;
}) {
  if (!yours) return rich("{name} challenges you", { name: <bdi>{shownName(by, by_key)}</bdi> });
  const isFresh = sent_by_you && total === 1;
  if (isFresh) return <>{t("Your challenge is ready")}</>;
  if (!mayShowPlace(yours.place, total)) return <>{t("Your run is in the ranking")}</>;
  return rich("You are {place} of {total}", { place: ordinal(yours.place), total });
}

/** Saved as it is typed, since the next tap may be Share. */
function SenderName({ challenge, onSaved }: { challenge: Details; onSaved(): void }) {
  const { identity, session } = useClient();
  const [first] = useState(shownName(challenge.by, challenge.by_key));
  const pause = useRef<number | undefined>(undefined);
  const save = (name: string) =>
    session
      .ask({ type: "make_challenge", replay: challenge.yours?.replay ?? "", name })
      .then(() => {
        identity.saveName(name);
        sendProfile(session, { name });
        onSaved();
      }, showError);
  return (
    <label class="field hstack name">
      {t("Your name")}
      <input
        {...NAME_INPUT}
        defaultValue={first}
        maxLength={MAX_NAME_LENGTH}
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
    <span class="grows">
      <span class="who hstack">
        <bdi>{shownName(placing.name, placing.name_key)}</bdi>
        {placing.program && <small class="tag">{t("bot")}</small>}
        {placing.you && <small class="tag">{t("you")}</small>}
      </span>
      <small class="muted">
        {dotted(
          placing.saw_cards_first && t("saw the cards first"),
          placing.hints && hintsOf(placing.hints),
          placing.pauses && pausesOf(placing.pauses),
        )}
      </small>
    </span>
    <span>{placing.time === null ? setsOf(placing.sets) : clockTime(placing.time)}</span>
    {placing.replay && <a href={pathTo("replay", placing.replay)}>{t("Replay")}</a>}
  </li>
);
