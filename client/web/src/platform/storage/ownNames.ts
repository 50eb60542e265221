// What each of a device's players has their own of. The rest of storage is the device's.

export const OWN_NAMES = [
  "token",
  "name",
  "avatar",
  "erased",
  "rounds",
  "tables",
  "stats",
  "room",
  "seat",
  "tapped",
  "leaving",
  "unconfirmed",
  "mode",
  "seconds",
  "knows",
  "learning",
  "check-bar",
  "name-asked",
  "kept-told",
  "recovery-declined",
] as const;

export type OwnName = (typeof OWN_NAMES)[number];
