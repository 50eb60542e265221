// The server's clock, estimated from pings. The device's own date is never used.

import { signal } from "@preact/signals";

interface Reading {
  offset: number;
  roundTrip: number;
}

const READINGS_KEPT = 8;
let readings: Reading[] = [];
// A signal, so that whatever was drawn or scheduled from the time follows a correction.
const best = signal<Reading>({ offset: 0, roundTrip: 0 });

export const serverNow = () => performance.now() + best.value.offset;
export const roundTrip = () => best.value.roundTrip;

/** The quickest exchange leaves the least doubt about when the server read its clock. */
export function takeReading(sentAt: number, serverTime: number) {
  const took = performance.now() - sentAt;
  const reading = { offset: serverTime - (sentAt + took / 2), roundTrip: took };
  // This clock stops while a phone sleeps, which voids the readings from before.
  const agreeing = readings.filter(
    (old) => Math.abs(old.offset - reading.offset) <= (old.roundTrip + took) / 2 + 5,
  );
  readings = [...agreeing, reading].slice(-READINGS_KEPT);
  best.value = readings.reduce((a, b) => (b.roundTrip <= a.roundTrip ? b : a));
}
