// A few preset reactions. There is no free text: children play this, and nobody moderates.

import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import { useRoomStore, useSession } from "../../net/context";
import { seatName } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import { showReactions } from "../../platform/storage/prefs";
import type { Reacted } from "../../protocol.gen";
import { Picture } from "../../ui/Avatar";
import "./Reactions.css";

const meanings = () => ({
  clap: t("Applause"),
  fire: t("On fire"),
  wow: t("Wow"),
  laugh: t("Laugh"),
  heart: t("Heart"),
  luck: t("Good luck"),
});
const SHOWN_FOR = 2400;
const SHOWN_AT_ONCE = 3;

export function ReactionBar() {
  const { sendUnstored } = useSession();
  return (
    showReactions.value && (
      <div class="reactions" role="group" aria-label={t("Reactions")} data-repeats>
        {(Object.keys(meanings()) as Reacted["reaction"][]).map((reaction) => (
          <button
            key={reaction}
            type="button"
            class="bare"
            aria-label={meanings()[reaction]}
            onClick={() => sendUnstored({ type: "react", reaction })}
          >
            <Picture name={reaction} />
          </button>
        ))}
      </div>
    )
  );
}

let nextId = 0;

export function ReactionFeed() {
  const { lastReaction, seats } = useRoomStore();
  const [shown, setShown] = useState<{ id: number; picture: string; from: string }[]>([]);
  useSignalEffect(() => {
    const reaction = lastReaction.value;
    if (!reaction) return;
    lastReaction.value = null;
    const id = nextId++;
    const from = reaction.seat === null ? t("Spectator") : seatName(reaction.seat, seats.peek());
    const picture = reaction.reaction;
    setShown((old) => [...old, { id, picture, from }].slice(-SHOWN_AT_ONCE));
    setTimeout(() => setShown((old) => old.filter((each) => each.id !== id)), SHOWN_FOR);
  });
  return (
    <div class="cheers" aria-hidden="true">
      {showReactions.value &&
        shown.map(({ id, picture, from }) => (
          <span key={id}>
            <Picture name={picture} /> <bdi>{from}</bdi>
          </span>
        ))}
    </div>
  );
}
