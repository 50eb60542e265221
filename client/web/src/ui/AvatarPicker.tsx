// Choosing one's animal and color, for this browser and for the seat that it holds.

import { useId, useState } from "preact/hooks";
import { type Client, useClient } from "../net/context";
import { liveSeat, setAvatar } from "../net/profile";
import { t } from "../platform/i18n/i18n";
import { animalName } from "../platform/i18n/names";
import { ANIMALS, COLORS, type Avatar as Look } from "../protocol.gen";
import { Avatar } from "./Avatar";
import { Opener } from "./Dialog";
import "./AvatarPicker.css";

/** What the picker starts from for someone who has never had a seat. */
const UNSET: Look = { animal: ANIMALS[0], color: COLORS[0] };

const colorNames = (): Record<Look["color"], string> => ({
  sky: t("Sky"),
  amber: t("Amber"),
  green: t("Green"),
  pink: t("Pink"),
  violet: t("Violet"),
  yellow: t("Yellow"),
  teal: t("Teal"),
  red: t("Red"),
  blue: t("Blue"),
  sand: t("Sand"),
});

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
    <Opener face={face} label={t("My animal and color")} title={t("My animal and color")}>
      <AvatarPicker />
    </Opener>
  );
}

function AvatarPicker() {
  const client = useClient();
  const [look, setLook] = useState(ownAvatar(client) ?? UNSET);
  const id = useId();
  const choose = (avatar: Look) => {
    setLook(avatar);
    setAvatar(client, avatar, true);
  };
  const group = <Part extends keyof Look>(
    part: Part,
    legend: string,
    values: readonly Look[Part][],
    nameOf: (value: Look[Part]) => string,
  ) => (
    <fieldset class={`picker ${part}s`}>
      <legend class="muted">{legend}</legend>
      {values.map((value) => {
        const option = { ...look, [part]: value };
        return (
          <label key={value} title={nameOf(value)}>
            <input
              type="radio"
              name={id + part}
              aria-label={nameOf(value)}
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
      {group("animal", t("Animal"), ANIMALS, animalName)}
      {group("color", t("Color"), COLORS, (color) => colorNames()[color])}
      <button
        type="button"
        class="primary"
        onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
      >
        {t("Done")}
      </button>
    </>
  );
}
