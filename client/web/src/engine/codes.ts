// Writing deal codes: a mode letter, ten characters and a check character, in groups of four.

import { ALPHABET, DEAL_CODE_LENGTH, MODES } from "../protocol.gen";

export type Mode = keyof typeof MODES;

export const MODE_NAMES = Object.keys(MODES) as Mode[];

const BASE = ALPHABET.length;

/** The mode that a text's first letter names, if any. */
export const modeNamedBy = (text: string) =>
  MODE_NAMES.find((mode) => MODES[mode].letter === text[0]);

export const modeOf = (deal: string) => modeNamedBy(deal) as Mode;

/** The code that has these characters before its check character. */
export function completed(body: string): string {
  const total = [...body].reduce((sum, each, at) => sum + (at + 1) * ALPHABET.indexOf(each), 0);
  return (body + ALPHABET[total % BASE]).replace(/.{4}(?=.)/g, "$&-");
}

/** Whether a text is a deal code in its standard spelling. */
export const isDeal = (text: string) =>
  new RegExp(`^[${ALPHABET}-]{${DEAL_CODE_LENGTH + 2}}$`).test(text) &&
  !!modeNamedBy(text) &&
  completed(text.replaceAll("-", "").slice(0, DEAL_CODE_LENGTH - 1)) === text;

/** The code that spells the lowest base-23 digits of `bits`, lowest first. */
export function dealCode(mode: Mode, bits: bigint): string {
  let body: string = MODES[mode].letter;
  for (let rest = bits; body.length < DEAL_CODE_LENGTH - 1; rest /= BigInt(BASE))
    body += ALPHABET[Number(rest % BigInt(BASE))];
  return completed(body);
}

export const randomDeal = (mode: Mode) =>
  dealCode(mode, crypto.getRandomValues(new BigUint64Array(1))[0] as bigint);
