// The page's state, which main.tsx makes once and components take from this context.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Clock } from "./clock";
import type { Connection } from "./connection";
import type { Identity } from "./identity";
import type { RoomStore } from "./roomStore";
import type { Session } from "./session";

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
