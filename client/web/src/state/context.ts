// The page's state, which main.tsx makes once and components take from this context.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Clock } from "../net/clock";
import type { Connection } from "../net/connection";
import type { Identity } from "../net/identity";
import type { RoomStore } from "../net/roomStore";
import type { Session } from "../net/session";

export interface Client {
  clock: Clock;
  identity: Identity;
  connection: Connection;
  store: RoomStore;
  session: Session;
}

export const ClientContext = createContext<Client | null>(null);

export const useClient = () => useContext(ClientContext) as Client;
export const useRoomStore = () => useClient().store;
export const useSession = () => useClient().session;
