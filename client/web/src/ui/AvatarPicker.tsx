// Choosing one's animal and color, for this browser and for the seat that it holds.

import { useId, useState } from "preact/hooks";
import { ANIMALS, COLORS, type Avatar as Look } from "../protocol.gen";
import { liveSeat, setAvatar } from "../state/avatar";
import { type Client, useClient } from "../state/context";
import { Avatar } from "./Avatar";
import { Opener } from "./Dialog";

const TITLE = "My animal and color";
/** What the picker starts from for someone who has never had a seat. */
const UNSET: Look = { animal: ANIMALS[0], color: COLORS[0] };

const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const ownAvatar = (client: Client) =>
  liveSeat(client)?.avatar ?? client.identity.savedAvatar()?.avatar;

/** Shows the animal, and opens the picker. */
export function AvatarButton() {
  const avatar = ownAvatar(useClient());
  const face = (
    <>
      <Avatar of={avatar} />
      <svg class="pencil" viewBox="0 0 24 24" aria-hidden="true">
        <path d="M6 18l1-4 8-8 3 3-8 8z" />
      </svg>
    </>
  );
  return (
    <Opener face={face} label={TITLE} title={TITLE}>
      <AvatarPicker />
    </Opener>
  );
}

export const AvatarItem = () => (
  <Opener face={TITLE} title={TITLE}>
    <AvatarPicker />
  </Opener>
);

function AvatarPicker() {
  const client = useClient();
  const [look, setLook] = useState(ownAvatar(client) ?? UNSET);
  const id = useId();
  const choose = (avatar: Look) => {
    setLook(avatar);
    setAvatar(client, avatar, true);
  };
  const group = (part: keyof Look, values: readonly string[]) => (
    <fieldset class={`picker ${part}s`}>
      <legend class="muted">{capitalized(part)}</legend>
      {values.map((value) => {
        const option = { ...look, [part]: value };
        return (
          <label key={value} title={capitalized(value)}>
            <input
              type="radio"
              name={id + part}
              aria-label={capitalized(value)}
              checked={look[part] === value}
              onChange={() => choose(option)}
            />
            <Avatar of={option} />
          </label>
        );
      })}
    </fieldset>
  );
  return (
    <>
      {group("animal", ANIMALS)}
      {group("color", COLORS)}
      <button
        type="button"
        class="primary"
        onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
      >
        Done
      </button>
    </>
  );
}
