// What a school device shows in place of a covered screen, while it cannot ask whose it is.

import { useClient } from "../../net/context";
import { Offline } from "../../ui/Screen";
import { isCovered } from "./forgetting";

export const WayOut = () =>
  useClient().connection.isOffline.value &&
  isCovered.value && (
    <div class="way-out">
      <Offline />
    </div>
  );
