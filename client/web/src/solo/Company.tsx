import { raceAFriend } from "../app/going";
import { navigate } from "../app/router";

/** The two ways from playing alone to playing with others. */
export const Company = ({ primary = false }) => (
  <div class="row">
    <button type="button" class={primary ? "primary" : undefined} onClick={raceAFriend}>
      Race a friend
    </button>
    <button type="button" onClick={() => navigate("/join")}>
      Join or watch
    </button>
  </div>
);
