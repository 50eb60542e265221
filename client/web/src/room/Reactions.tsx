// A few preset cheers. There is no free text: children play this, and nobody moderates.

import { useSignalEffect } from "@preact/signals";
import { useState } from "preact/hooks";
import { showReactions } from "../app/prefs";
import { lastReaction, nameOf, seats } from "../net/mirror";
import { mention } from "../net/session";
import type { Reacted } from "../protocol.gen";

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

export const ReactionBar = () =>
  showReactions.value && (
    <div class="reactions" role="group" aria-label="Reactions">
      {(Object.keys(REACTIONS) as Reacted["reaction"][]).map((reaction) => (
        <button
          key={reaction}
          type="button"
          aria-label={REACTIONS[reaction][1]}
          onClick={() => mention({ type: "react", reaction })}
        >
          {REACTIONS[reaction][0]}
        </button>
      ))}
    </div>
  );

let nextId = 0;

export function ReactionFeed() {
  const [shown, setShown] = useState<{ id: number; emoji: string; from: string }[]>([]);
  useSignalEffect(() => {
    const cheer = lastReaction.value;
    if (!cheer) return;
    lastReaction.value = null;
    const id = nextId++;
    const from = cheer.seat === null ? "Spectator" : nameOf(cheer.seat, seats.peek());
    const emoji = REACTIONS[cheer.reaction]?.[0] ?? "";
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
