// What a large room keeps quiet about, so that nobody is shown up before a class.

const SMALL_ROOM = 8;

export const isLarge = (racers: number) => racers > SMALL_ROOM;

/** A large room shows no place in its lower half. */
export const showsPlace = (place: number, racers: number) =>
  !isLarge(racers) || place <= racers / 2;
