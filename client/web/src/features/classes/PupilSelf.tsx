// Who a pupil is, in place of the name and animal that others can change.

import { tappedIn } from "../../net/classes";
import { useClient } from "../../net/context";
import { useQuery } from "../../net/hooks";
import { openRoom } from "../../net/navigation";
import { t } from "../../platform/i18n/i18n";
import { showError } from "../../ui/toast";
import { forget } from "./forgetting";
import { Named } from "./words";

/** `code` is the class's. The roll has the typed name even where races show generated ones. */
export function PupilSelf({ code }: { code: string }) {
  const client = useClient();
  const refresh = client.store.me.value?.name;
  const roll = useQuery({ type: "get_roll", code }, { refresh }).answer;
  const me = roll?.pupils.find(({ id }) => id === roll.yours);
  const giveBack = async () => {
    await client.session.ask({ type: "tap_name", code, pupil: null });
    forget(client, code);
    openRoom(code);
  };
  return (
    <div class="heading pupil-self">
      <p class="who hstack">{me && <Named face={me.face} />}</p>
      {tappedIn.value && (
        <button type="button" class="quiet" onClick={() => giveBack().catch(showError)}>
          {t("That is not me")}
        </button>
      )}
    </div>
  );
}
