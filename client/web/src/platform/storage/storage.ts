// Browser storage that may be blocked, full or corrupt without stopping play.
// The format's version is part of each key, so no release touches a later one's values.

const PREFIX = "attribute-match:1:";

export type Area = "localStorage" | "sessionStorage";

export interface Stored<T> {
  get(): T;
  set(value: T): void;
}

/** `read` turns whatever was found, which may be anything, into a value that can be trusted. */
export function stored<T>(area: Area, name: string, read: (found: unknown) => T): Stored<T> {
  let unsaved: T | undefined;
  return {
    get() {
      if (unsaved !== undefined) return unsaved;
      try {
        return read(JSON.parse(window[area].getItem(PREFIX + name) ?? "null"));
      } catch {
        return read(null);
      }
    },
    set(value) {
      try {
        window[area].setItem(PREFIX + name, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}

export function storedNames(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function unstore(name: string) {
  try {
    for (const area of [localStorage, sessionStorage]) area.removeItem(PREFIX + name);
  } catch {
    // Storage is blocked, and so holds nothing.
  }
}

/** A reader for text that must match a pattern, and is otherwise empty. */
export const matching = (pattern: RegExp) => (found: unknown) =>
  typeof found === "string" && pattern.test(found) ? found : "";

/** A reader for one of a few values. The first is the default. */
export const oneOf =
  <const T>(first: T, ...rest: T[]) =>
  (found: unknown) =>
    rest.find((each) => each === found) ?? first;

/** Asks the browser not to clear this site's storage by itself. It may decline. */
export const keepStorage = () => void navigator.storage?.persist?.().catch(() => {});
