// From a deal code to cards. A code deals the same cards here as on every server.

import { keccakP } from "@noble/hashes/sha3";
import { MODES, PUZZLE_SETS } from "../protocol.gen";
import { type Cards, findSets } from "./cards";
import { modeOf } from "./codes";

const RATE = 136;

/**
 * SHAKE-256 of a text shorter than `RATE`, in at least `size` bytes. The library's own wrapper
 * round its permutation would cost the first table a further kilobyte.
 */
function shake256(text: string, size: number): DataView {
  const state = new Uint32Array(50);
  const block = new Uint8Array(state.buffer, 0, RATE);
  const output = new Uint8Array(size + RATE);
  block.set(new TextEncoder().encode(`${text}\x1f`));
  block[RATE - 1] = 0x80;
  for (let at = 0; at < size; at += RATE) {
    keccakP(state);
    output.set(block, at);
  }
  return new DataView(output.buffer);
}

/** The mode's cards, sorted by 64-bit keys read from the hash of the code and label. */
function shuffle(deal: string, label: string): Cards {
  const length = MODES[modeOf(deal)].deckSize;
  const keys = shake256(`attribute-match/${deal}/${label}`, 8 * length);
  const order = (a: number, b: number) => keys.getUint32(a) - keys.getUint32(b);
  return [...Array(length).keys()].sort(
    (a, b) => order(8 * a, 8 * b) || order(8 * a + 4, 8 * b + 4),
  );
}

/** The cards of a deal in dealing order. A Puzzle's deck is its twelve cards. */
export function deckOf(deal: string, lap = 0): Cards {
  if (modeOf(deal) !== "puzzle") return shuffle(deal, lap ? `lap/${lap}/deck` : "deck");
  for (let attempt = 0; ; attempt++) {
    const cards = shuffle(deal, `puzzle/${attempt}`).slice(0, MODES.puzzle.tableSize);
    if (findSets(cards).length === PUZZLE_SETS) return cards;
  }
}
