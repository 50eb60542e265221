import { navigate } from "../../lib/router";
import { pathTo } from "../../lib/routes";
import { useNavigation } from "../../state/navigation";

/** The two ways from playing alone to playing with others. */
export function RaceLinks({ primary = false }) {
  const { raceAFriend } = useNavigation();
  return (
    <div class="row">
      <button type="button" class={primary ? "primary" : undefined} onClick={raceAFriend}>
        Race a friend
      </button>
      <button type="button" onClick={() => navigate(pathTo("join"))}>
        Join or watch
      </button>
    </div>
  );
}
