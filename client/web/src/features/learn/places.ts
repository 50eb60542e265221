// The player's place on the ladder and in each drill, as this browser keeps it and tells the server.

import { COURSES } from "../../courses.gen";
import type { Client } from "../../net/context";
import { randomId } from "../../net/identity";
import type { Session } from "../../net/session";
import { ownStored } from "../../platform/storage/players";
import type { SaveLearning } from "../../protocol.gen";
import { courseNamed, LADDER_NAME, newSeed } from "./questions";

type Save = Required<Omit<SaveLearning, "type" | "seq" | "source" | "drill">>;

export interface Place {
  solved: number;
  tries: number;
  passed: number;
  /** Of the present question. */
  seed: number;
  /** With the `number` of the latest save, this lets the server know a repeat. */
  source: string;
  number: number;
  /** Two at most. The first may have been sent, so all later work is added to the second. */
  saves: Save[];
}

const areCounts = (values: unknown[]) =>
  values.every((each) => Number.isSafeInteger(each) && (each as number) >= 0);

function isPlace([name, found]: [string, Partial<Place> | null]) {
  const { solved = -1, tries, passed, seed, number, source, saves } = found ?? {};
  return (
    areCounts([solved, tries, passed, seed, number]) &&
    solved <= (COURSES[name]?.patterns?.length ?? -1) &&
    typeof source === "string" &&
    Array.isArray(saves) &&
    saves.every((save) => save && areCounts([save.number, ...Object.values(save)]))
  );
}

const places = ownStored(
  "localStorage",
  "learning",
  (found) =>
    Object.fromEntries(Object.entries(found ?? {}).filter(isPlace)) as Record<string, Place>,
);

function keep(name: string, place: Place): Place {
  places.set({ ...places.get(), [name]: place });
  return place;
}

const UNBEGUN = { solved: 0, tries: 0, passed: 0, number: 0, saves: [] };

export const placeIn = (name: string) =>
  places.get()[name] ?? keep(name, { ...UNBEGUN, seed: newSeed(), source: randomId() });

/** Go to a question, or stay at one with more `tries`. What it took is noted for the server. */
export function move(name: string, change: Partial<Omit<Save, "number" | "start">>): Place {
  const place = placeIn(name);
  const { solved = place.solved, tries = 0, passed = 0, misses = 0, time = 0 } = change;
  const [first, open] = place.saves;
  const save = {
    number: place.number + 1,
    start: open?.start ?? place.solved,
    solved,
    tries,
    passed: Math.max(passed, open?.passed ?? 0),
    misses: misses + (open?.misses ?? 0),
    time: time + (open?.time ?? 0),
  };
  return keep(name, {
    ...place,
    solved,
    tries,
    passed: Math.max(passed, place.passed),
    seed: change.solved === undefined ? place.seed : newSeed(),
    number: save.number,
    saves: first ? [first, save] : [save],
  });
}

/** Send what the server has not heard, then take its place, which another device may have moved. */
export async function sync(session: Session, name: string): Promise<void> {
  const { source, number, saves } = placeIn(name);
  const [[save], { drill }] = [saves, courseNamed(name)];
  const answer = await session
    .ask(save ? { type: "save_learning", ...save, source, drill } : { type: "get_question", drill })
    .catch(() => null); // It stays here, for the next answer or connection.
  const place = places.get()[name];
  if (!answer || place?.source !== source) return;
  const unheard = place.saves.filter((each) => each.number > (save?.number ?? 0));
  const { solved, misses: tries, passed } = answer;
  const seed = solved === place.solved ? place.seed : newSeed();
  const theirs = place.number === number && !unheard.length && { solved, tries, passed, seed };
  keep(name, { ...place, ...theirs, saves: unheard });
  if (save && unheard.length && unheard.length < place.saves.length) await sync(session, name);
}

/** The ladder's place is fetched unasked, so that it is here when the connection is not. */
export function keepLearningInStep({ connection, session }: Client) {
  connection.ending.subscribe((ending) => {
    if (ending && Object.keys(places.get()).length) places.set({});
  });
  let isFirst = true;
  connection.welcome.subscribe((welcome) => {
    if (!welcome || connection.ending.peek()) return;
    const unsaved = Object.keys(COURSES).filter(
      (name) => places.get()[name]?.saves.length || (isFirst && name === LADDER_NAME),
    );
    isFirst = false;
    // After the session has sent again what it was waiting for.
    queueMicrotask(() => {
      for (const name of unsaved) sync(session, name);
    });
  });
}
