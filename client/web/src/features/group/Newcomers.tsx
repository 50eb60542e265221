// How a kept room's owner lets people in while they are out: by invitation, or by approval.

import { useSession } from "../../net/context";
import { roomPath } from "../../net/navigation";
import { localized } from "../../net/roomStore";
import { t } from "../../platform/i18n/i18n";
import type { RoomPage } from "../../protocol.gen";
import { Avatar } from "../../ui/Avatar";
import { share, usePublicUrl } from "../../ui/share";
import { showError } from "../../ui/toast";

export const askingToJoin = (count: number) => t("Asking to join: {count}", { count });

export function ShareInvite({ code, invitation }: { code: string; invitation?: string | null }) {
  const link = usePublicUrl()(roomPath(code, true)) + (invitation ? `#${invitation}` : "");
  return (
    <button type="button" onClick={() => share(link, t("Invite link copied."))}>
      {t("Share invite")}
    </button>
  );
}

export function Newcomers({ page, onChanged }: { page: RoomPage; onChanged(): void }) {
  const { ask } = useSession();
  const { code } = page.room;
  const answer = (seat: number, approved: boolean) =>
    ask({ type: "answer_request", code, seat, approved }).catch(showError).then(onChanged);
  return (
    <section class="panel people stack" aria-label={t("Newcomers")}>
      <h2 class="muted">
        {page.requests.length ? askingToJoin(page.requests.length) : t("Newcomers")}
      </h2>
      {page.requests.length > 0 && (
        <ul class="stack">
          {page.requests.map(localized).map(({ seat, name, avatar }) => (
            <li key={seat}>
              <span class="who hstack">
                <Avatar of={avatar} />
                <bdi>{name}</bdi>
              </span>
              <button
                type="button"
                class="quiet"
                aria-label={`${t("Decline")}: ${name}`}
                onClick={() => answer(seat, false)}
              >
                {t("Decline")}
              </button>
              <button
                type="button"
                aria-label={`${t("Let in")}: ${name}`}
                onClick={() => answer(seat, true)}
              >
                {t("Let in")}
              </button>
            </li>
          ))}
        </ul>
      )}
      <p class="muted small">
        {t(
          "The code lets newcomers in only while you are in the room. Your invite link always does.",
        )}
      </p>
      <ShareInvite code={code} invitation={page.invitation} />
    </section>
  );
}
