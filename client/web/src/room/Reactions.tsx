// A few preset reactions. There is no free text: children play this, and nobody moderates.

import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import { showReactions } from "../lib/prefs";
import { seatName } from "../net/roomStore";
import type { Reacted } from "../protocol.gen";
import { useRoomStore, useSession } from "../state/context";

const REACTIONS = {
  clap: ["👏", "Applause"],
  fire: ["🔥", "On fire"],
  wow: ["😮", "Wow"],
  laugh: ["😄", "Laugh"],
  heart: ["💙", "Heart"],
  luck: ["🍀", "Good luck"],
} as const;
const SHOWN_FOR = 2400;
const SHOWN_AT_ONCE = 3;

export function ReactionBar() {
  const { sendUnstored } = useSession();
  return (
    showReactions.value && (
      <div class="reactions" role="group" aria-label="Reactions" data-repeats>
        {(Object.keys(REACTIONS) as Reacted["reaction"][]).map((reaction) => (
          <button
            key={reaction}
            type="button"
            aria-label={REACTIONS[reaction][1]}
            onClick={() => sendUnstored({ type: "react", reaction })}
          >
            {REACTIONS[reaction][0]}
          </button>
        ))}
      </div>
    )
  );
}

let nextId = 0;

export function ReactionFeed() {
  const { lastReaction, seats } = useRoomStore();
  const [shown, setShown] = useState<{ id: number; emoji: string; from: string }[]>([]);
  useSignalEffect(() => {
    const reaction = lastReaction.value;
    if (!reaction) return;
    lastReaction.value = null;
    const id = nextId++;
    const from = reaction.seat === null ? "Spectator" : seatName(reaction.seat, seats.peek());
    const emoji = REACTIONS[reaction.reaction]?.[0] ?? "";
    setShown((old) => [...old, { id, emoji, from }].slice(-SHOWN_AT_ONCE));
    setTimeout(() => setShown((old) => old.filter((each) => each.id !== id)), SHOWN_FOR);
  });
  return (
    <div class="cheers" aria-hidden="true">
      {showReactions.value &&
        shown.map(({ id, emoji, from }) => (
          <span key={id}>
            {emoji} <bdi>{from}</bdi>
          </span>
        ))}
    </div>
  );
}
