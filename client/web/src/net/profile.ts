// Keeps the player's name and avatar the same in this browser, on its seat and on the server.

import { ANIMALS, type Avatar, COLORS, type SeatView, type SetProfile } from "../protocol.gen";
import { isPupil, tappedIn } from "./classes";
import type { Client } from "./context";
import type { Session } from "./session";

/** This tab's seat, unless it is in a finished round, which may be gone from the server. */
export function liveSeat({ session, store }: Client) {
  const isLive = store.room.value?.kind === "hosted" || store.race.value?.phase !== "over";
  return session.joined.value && isLive ? store.me.value : undefined;
}

/** A refusal loses nothing, since `sendWholeProfile` comes before any link. */
export const sendProfile = (session: Session, profile: Pick<SetProfile, "name" | "avatar">) =>
  session.query({ type: "set_profile", ...profile }).catch(() => {});

/** So that a link brings what this browser shows, even if no room has heard it. */
export const sendWholeProfile = ({ identity, session }: Client) =>
  sendProfile(session, {
    name: identity.savedName() || undefined,
    avatar: identity.savedAvatar()?.avatar,
  });

export function setAvatar(client: Client, avatar: Avatar, chosen: boolean) {
  client.identity.saveAvatar({ avatar, chosen });
  // If it is refused, the seat keeps its look until the next room.
  if (liveSeat(client)) client.session.command({ type: "set_avatar", avatar }).catch(() => {});
  else sendProfile(client.session, { avatar });
}

/** For playing alone, where no room chooses one. Like a room's, it gives way to a friend's. */
export function ensureAvatar({ identity }: Client) {
  const any = <T>(all: readonly T[]) => all[Math.floor(Math.random() * all.length)] as T;
  if (!identity.savedAvatar())
    identity.saveAvatar({ avatar: { animal: any(ANIMALS), color: any(COLORS) }, chosen: false });
}

/** The server's avatar is kept like a chosen one, but gives way to a friend who sat down first. */
export function keepTheAvatar(client: Client) {
  const { identity, session, store } = client;
  session.joined.subscribe(() => {
    const me = liveSeat(client);
    // A pupil's animal belongs to the class, and the device may be anyone's.
    if (!me || tappedIn.value || isPupil(me, store.room.value)) return;
    const saved = identity.savedAvatar();
    if (saved?.chosen) {
      // An entry's avatar is for a new seat only, and this one may be older than the choice.
      const { animal, color } = saved.avatar;
      if (animal !== me.avatar.animal || color !== me.avatar.color)
        setAvatar(client, saved.avatar, true);
      return;
    }
    const isNewcomer = store.room.value?.kind === "hosted" && !me.points;
    const animal = isNewcomer && otherAnimal(me, [...store.seats.value.values()]);
    if (animal) setAvatar(client, { ...me.avatar, animal }, false);
    else if (!saved) identity.saveAvatar({ avatar: me.avatar, chosen: false });
  });
}

/** A free animal, if an earlier seat has this one's. */
function otherAnimal(me: SeatView, seats: SeatView[]) {
  const owners = (animal: string) => seats.filter(({ avatar }) => avatar.animal === animal);
  if (!owners(me.avatar.animal).some(({ seat }) => seat < me.seat)) return;
  const free = ANIMALS.filter((animal) => !owners(animal).length);
  // Going by the seat keeps two who arrive together from moving to the same one.
  return free[me.seat % free.length];
}
