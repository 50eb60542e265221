import { useSession } from "../../net/context";
import { route } from "../../platform/routing/router";
import { Attempt } from "../room/Attempt";
import { Challenge } from "./Challenge";

/** A finished attempt shows only while this tab still holds it. Joining again could start anew. */
export function ChallengeOrAttempt({ id }: { id: string }) {
  const { isMemberOf } = useSession();
  const { round, over } = route.value.state;
  const shows =
    round && (!over || isMemberOf({ type: "take_challenge", challenge: id, round, name: "" }));
  return shows ? <Attempt id={id} round={round} /> : <Challenge id={id} />;
}
