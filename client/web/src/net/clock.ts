// The server's clock, estimated from pings. The device's own date is never used.
// For someone who is shown a race late, it runs that much behind, so screens need not know.

import { signal } from "@preact/signals";

interface Sample {
  offset: number;
  roundTrip: number;
}

const SAMPLES_KEPT = 8;

export type Clock = ReturnType<typeof createClock>;

export function createClock(lateBy = () => 0) {
  let samples: Sample[] = [];
  // A signal, so that whatever was drawn or scheduled from the time follows a correction.
  const best = signal<Sample>({ offset: 0, roundTrip: 0 });

  /** The quickest exchange leaves the least doubt about when the server read its clock. */
  function addSample(sentAt: number, serverTime: number) {
    const took = performance.now() - sentAt;
    const sample = { offset: serverTime - (sentAt + took / 2), roundTrip: took };
    // This clock stops while a phone sleeps, which voids the samples from before.
    const agreeing = samples.filter(
      (old) => Math.abs(old.offset - sample.offset) <= (old.roundTrip + took) / 2 + 5,
    );
    samples = [...agreeing, sample].slice(-SAMPLES_KEPT);
    best.value = samples.reduce((a, b) => (b.roundTrip <= a.roundTrip ? b : a));
  }

  return {
    now: () => performance.now() + best.value.offset - lateBy(),
    /** A solo round's own clock can stand still. */
    runs: (): boolean => true,
    roundTrip: () => best.value.roundTrip,
    addSample,
  };
}
