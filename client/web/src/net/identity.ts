// Who this tab plays as: the player's secret token, their name and avatar, and the tab's own id.

import { asToken, ownStored } from "../platform/storage/players";
import { matching, stored } from "../platform/storage/storage";
import { ANIMALS, type Avatar, COLORS } from "../protocol.gen";

/** An avatar that was not `chosen` is the server's, and gives way to a friend's. */
interface OwnAvatar {
  avatar: Avatar;
  chosen: boolean;
}

function asAvatar(found: unknown): OwnAvatar | null {
  const { avatar, chosen } = (found ?? {}) as Partial<OwnAvatar>;
  const animal = ANIMALS.find((each) => each === avatar?.animal);
  const color = COLORS.find((each) => each === avatar?.color);
  return animal && color ? { avatar: { animal, color }, chosen: chosen === true } : null;
}

/** `crypto.randomUUID` is missing over plain HTTP, and this is not. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What this browser keeps of one of its players, by default the page's own. */
export const savedPlayer = (id?: string) => ({
  token: ownStored("localStorage", "token", asToken, id),
  name: ownStored("localStorage", "name", matching(/^.{1,24}$/u), id),
  avatar: ownStored("localStorage", "avatar", asAvatar, id),
});

export type Identity = ReturnType<typeof createIdentity>;

export function createIdentity() {
  const own = savedPlayer();
  const savedTab = stored("sessionStorage", "tab", matching(/^[\w-]{1,64}$/));
  /** The time of the latest erasure that was acted on. */
  const erasure = ownStored("localStorage", "erased", matching(/^\d{13}$/));

  // Made here, not by the server, so that tabs opened together agree before any is answered.
  let token = own.token.get();
  if (!token) {
    token = randomId();
    own.token.set(token);
  }
  const isSaved = () => savedPlayer().token.get() === token;

  // The id is in storage only while the page is hidden or unloading. So a reload keeps it, and a
  // duplicated tab, which copies storage, gets its own.
  let tab = savedTab.get() || randomId();
  const saveTab = (hidden: boolean) => savedTab.set(hidden ? tab : "");
  saveTab(false);
  addEventListener("pagehide", () => saveTab(true));
  addEventListener("pageshow", () => saveTab(false));
  document.addEventListener("visibilitychange", () => saveTab(document.hidden));

  return {
    credentials: () => ({ token, tab }),
    isSaved,
    /** Storage is blocked or full, so a reload makes a new player. */
    isFleeting: !isSaved(),
    erasure,
    /** This tab's own, since each may hold the name in a request and must be told by itself. */
    erasedAt: +erasure.get(),
    savedName: own.name.get,
    saveName: own.name.set,
    savedAvatar: own.avatar.get,
    saveAvatar: own.avatar.set,
    /** Become a new player. Another tab of this browser may have done so first. */
    startOver() {
      if ([token, ""].includes(own.token.get())) {
        own.token.set(randomId());
        own.name.set("");
        own.avatar.set(null);
      }
      token = own.token.get();
    },
    /** A tab duplicated while hidden does share its id. Whichever loses the seat takes a new one. */
    renewTabId() {
      tab = randomId();
      saveTab(document.hidden);
    },
  };
}
