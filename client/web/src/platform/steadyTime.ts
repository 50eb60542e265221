// The device's time, in a form that can time a round. `performance.now` may stop while a phone
// sleeps, and `Date.now` can be set back. This goes by whichever of the two has run further.

const NOISE = 50;

let lastLead = Date.now() - performance.now();
let lead = lastLead;

export function steadyTime(): number {
  const ticks = performance.now();
  const step = Date.now() - ticks - lastLead;
  if (Math.abs(step) > NOISE) lastLead += step;
  if (step > NOISE) lead += step;
  return Math.floor(ticks + lead);
}
