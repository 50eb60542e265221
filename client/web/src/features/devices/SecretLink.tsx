// A link that makes a device this player. Its secret follows the `#`, which no server is sent.

import { t } from "../../platform/i18n/i18n";
import { pathTo } from "../../platform/routing/routes";
import { share, usePublicUrl } from "../../ui/share";

export function useSecretLink() {
  const publicUrl = usePublicUrl();
  return (secret: string) => `${publicUrl(pathTo("link"))}#${secret}`;
}

export const LinkField = ({ label, link }: { label: string; link: string }) => (
  <div class="inline">
    <input
      aria-label={label}
      value={link}
      readOnly
      dir="ltr"
      onFocus={({ currentTarget }) => currentTarget.select()}
    />
    <button type="button" onClick={() => share(link)}>
      {t("Share")}
    </button>
  </div>
);
