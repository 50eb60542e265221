// Why this tab is not in a room, with the ways on that suit the cause.

import { goToRoom, raceAFriend } from "../app/going";
import { navigate } from "../app/router";
import { becomeGuest, savedName } from "../net/identity";
import type { Trouble } from "../net/session";
import { reconnect } from "../net/socket";
import { Problem } from "../ui/Problem";

export function RoomProblem({ trouble, code }: { trouble: Trouble; code: string }) {
  const join = (takeover: boolean) => goToRoom({ type: "join", code, takeover, name: savedName() });
  const joinAsAnother = () => {
    becomeGuest();
    reconnect();
    join(false);
  };
  const watch = () => goToRoom({ type: "watch", code });
  const lookAgain = () => navigate("/join");

  const ways: [string, () => void][] = [];
  if (trouble.code === "seat_in_use" || trouble.code === "replaced") {
    ways.push(
      ["Continue here", () => join(true)],
      ["Join as another player", joinAsAnother],
      ["Watch", watch],
    );
  } else if (trouble.code === "room_full" || trouble.code === "room_locked") {
    ways.push(["Watch", watch], ["Try again", () => join(false)]);
  } else {
    ways.push(["Enter a code", lookAgain], ["Race a friend", raceAFriend]);
  }
  return (
    <Problem trouble={trouble}>
      {ways.map(([label, go], index) => (
        <button key={label} type="button" class={index ? undefined : "primary"} onClick={go}>
          {label}
        </button>
      ))}
    </Problem>
  );
}
