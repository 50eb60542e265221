// The name that goes with this browser's solo rounds, challenge attempts and new seats.

import { useClient } from "../net/context";
import { t } from "../platform/i18n/i18n";
import { MAX_NAME_LENGTH } from "../protocol.gen";

export function OwnName() {
  const { saveName, savedName } = useClient().identity;
  return (
    <label class="field hstack name">
      {t("Your name")}
      <input
        defaultValue={savedName()}
        placeholder={t("A generated one")}
        maxLength={MAX_NAME_LENGTH}
        dir="auto"
        autocomplete="off"
        onInput={(event) => saveName(event.currentTarget.value.trim())}
      />
    </label>
  );
}
