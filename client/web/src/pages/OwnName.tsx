// The name that goes with this browser's solo rounds, challenge attempts and new seats.

import { savedName, saveName } from "../net/identity";
import { MAX_NAME_LENGTH } from "../protocol.gen";

export const OwnName = () => (
  <label class="field name">
    Your name
    <input
      defaultValue={savedName()}
      placeholder="A generated one"
      maxLength={MAX_NAME_LENGTH}
      dir="auto"
      autocomplete="off"
      onInput={(event) => saveName(event.currentTarget.value.trim())}
    />
  </label>
);
