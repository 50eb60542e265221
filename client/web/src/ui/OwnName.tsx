// The name that goes with this browser's solo rounds, challenge attempts and new seats.

import { useClient } from "../net/context";
import { sendProfile } from "../net/profile";
import { t } from "../platform/i18n/i18n";
import { MAX_NAME_LENGTH } from "../protocol.gen";
import { NAME_INPUT } from "./fields";

export function OwnName() {
  const { identity, session } = useClient();
  const { saveName, savedName } = identity;
  return (
    <label class="field hstack name">
      {t("Your name")}
      <input
        {...NAME_INPUT}
        defaultValue={savedName()}
        placeholder={t("A generated one")}
        maxLength={MAX_NAME_LENGTH}
        onInput={(event) => saveName(event.currentTarget.value.trim())}
        onChange={(event) => sendProfile(session, { name: event.currentTarget.value.trim() })}
      />
    </label>
  );
}
