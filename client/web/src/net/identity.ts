// Who this tab plays as: the player's secret token, their name and avatar, and the tab's own id.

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

export type Identity = ReturnType<typeof createIdentity>;

export function createIdentity() {
  const asToken = matching(/^[\w-]{22,64}$/);
  const ownToken = stored("localStorage", "token", asToken);
  // A second player in the same browser lives in one tab only.
  const guestToken = stored("sessionStorage", "guest", asToken);
  const asName = matching(/^.{1,24}$/u);
  const ownName = stored("localStorage", "name", asName);
  const guestName = stored("sessionStorage", "guest-name", asName);
  const ownAvatar = stored("localStorage", "avatar", asAvatar);
  const guestAvatar = stored("sessionStorage", "guest-avatar", asAvatar);
  const savedTab = stored("sessionStorage", "tab", matching(/^[\w-]{1,64}$/));
  const isGuest = () => guestToken.get() !== "";
  /** The time of the latest erasure that was acted on. */
  const erasure = () =>
    stored(isGuest() ? "sessionStorage" : "localStorage", "erased", matching(/^\d{13}$/));

  // Made here, not by the server, so that tabs opened together agree before any is answered.
  let token = guestToken.get() || ownToken.get();
  if (!token) {
    token = randomId();
    ownToken.set(token);
  }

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
    isGuest,
    erasure,
    /** This tab's own, since each may hold the name in a request and must be told by itself. */
    erasedAt: +erasure().get(),
    savedName: () => (isGuest() ? guestName : ownName).get(),
    saveName: (name: string) => (isGuest() ? guestName : ownName).set(name),
    savedAvatar: () => (isGuest() ? guestAvatar : ownAvatar).get(),
    saveAvatar: (avatar: OwnAvatar | null) => (isGuest() ? guestAvatar : ownAvatar).set(avatar),
    becomeGuest() {
      token = randomId();
      guestToken.set(token);
      guestName.set("");
      guestAvatar.set(null);
    },
    /** Become a new player. Another tab of this browser may have done so first. */
    startOver() {
      if (isGuest()) return this.becomeGuest();
      if (ownToken.get() === token) {
        ownToken.set(randomId());
        ownName.set("");
        ownAvatar.set(null);
      }
      token = ownToken.get();
    },
    /** A tab duplicated while hidden does share its id. Whichever loses the seat takes a new one. */
    renewTabId() {
      tab = randomId();
      saveTab(document.hidden);
    },
  };
}
