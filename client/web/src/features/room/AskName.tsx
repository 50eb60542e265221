// Asks for a name from someone who came in past the lobby. It is a field that waits, and no dialog,
// so it takes no time from a race.

import { useEffect, useState } from "preact/hooks";
import { useRoomStore } from "../../net/context";
import { Me, mayRename, nameAskedIn } from "./lobby/Me";

/** `last` is for the screen after which it is not asked again. */
export function AskName({ last = false }) {
  const { me, room } = useRoomStore();
  const [seat, here] = [me.value, room.value];
  // It stays once it is there, so that no card moves.
  const [asks] = useState(
    () =>
      here?.kind === "hosted" &&
      !!seat?.name_key &&
      seat.seat !== here.owner &&
      mayRename(seat, here) &&
      nameAskedIn.get() !== here.code,
  );
  useEffect(() => {
    if (last && here && seat) nameAskedIn.set(here.code);
  }, []);
  return asks && seat && here && <Me seat={seat} room={here} asks />;
}
