// Tells everyone in a room when its host changes, and why.

import { useEffect, useRef } from "preact/hooks";
import { useRoomStore } from "../../net/context";
import { t } from "../../platform/i18n/i18n";
import { showToast } from "../../ui/toast";

export function HostNotice() {
  const { mySeat, nameOf, room } = useRoomStore();
  const { code, host, owner } = room.value ?? {};
  const known = useRef({ code, host, owner });
  useEffect(() => {
    const before = known.current;
    known.current = { code, host, owner };
    if (code !== before.code || (host === before.host && owner === before.owner)) return;
    const [isMe, name] = [host === mySeat.value, nameOf(host)];
    if (host !== owner)
      showToast(
        isMe
          ? t("You are standing in as host until {owner} is back.", { owner: nameOf(owner) })
          : t("{name} is standing in as host until {owner} is back.", {
              name,
              owner: nameOf(owner),
            }),
      );
    else if (owner === before.owner)
      showToast(isMe ? t("You are the host again.") : t("{name} is the host again.", { name }));
    else showToast(isMe ? t("You are the host now.") : t("{name} is the host now.", { name }));
  }, [code, host, owner]);
  return null;
}
