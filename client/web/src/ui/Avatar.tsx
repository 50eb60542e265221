// Someone's animal on their color. It is decoration: a name always stands beside or behind it.

import type { Avatar as Look } from "../protocol.gen";
import "./Avatar.css";

/** U+FE0F asks for the picture, where a text font has an outline of its own. */
export const EMOJI: Record<Look["animal"], string> = {
  bear: "🐻",
  bee: "🐝",
  cat: "🐱\ufe0f",
  crab: "🦀",
  dog: "🐶",
  dolphin: "🐬",
  duck: "🦆",
  eagle: "🦅",
  elephant: "🐘",
  fox: "🦊",
  frog: "🐸",
  giraffe: "🦒",
  hedgehog: "🦔",
  horse: "🐴",
  koala: "🐨",
  lion: "🦁",
  llama: "🦙",
  monkey: "🐵\ufe0f",
  mouse: "🐭\ufe0f",
  octopus: "🐙",
  otter: "🦦",
  owl: "🦉",
  panda: "🐼",
  parrot: "🦜",
  penguin: "🐧",
  rabbit: "🐰",
  squirrel: "🐿️",
  tiger: "🐯",
  turtle: "🐢",
  whale: "🐳",
  wolf: "🐺",
  zebra: "🦓",
};

/** Spread on an element, this gives it and its children `--tint` and `--shade` in that color. */
export const colorOf = (look: Look | undefined) => ({ "data-color": look?.color ?? "sand" });

/** `name` is for where no name stands beside it. Its size follows the font's. */
export function Avatar({ of, name }: { of: Look | undefined; name?: string }) {
  const label = name ? ({ role: "img", "aria-label": name, title: name } as const) : undefined;
  return (
    <span class="avatar" {...colorOf(of)} {...(label ?? { "aria-hidden": true })}>
      {of ? EMOJI[of.animal] : ""}
    </span>
  );
}
