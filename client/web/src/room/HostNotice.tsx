// Tells everyone in a room when its host changes, and why.

import { useEffect, useRef } from "preact/hooks";
import { useRoomStore } from "../state/context";
import { showToast } from "../ui/toast";

export function HostNotice() {
  const { mySeat, nameOf, room } = useRoomStore();
  const { code, host, owner } = room.value ?? {};
  const known = useRef({ code, host, owner });
  useEffect(() => {
    const before = known.current;
    known.current = { code, host, owner };
    if (code !== before.code || (host === before.host && owner === before.owner)) return;
    const is = host === mySeat.value ? "You are" : `${nameOf(host)} is`;
    if (host !== owner) showToast(`${is} standing in as host until ${nameOf(owner)} is back.`);
    else showToast(`${is} the host ${owner === before.owner ? "again" : "now"}.`);
  }, [code, host, owner]);
  return null;
}
