// Says that this device's player was erased. It stays until it is closed, unlike a toast.

import type { Signal } from "@preact/signals";
import { t } from "../../platform/i18n/i18n";
import { Dialog } from "../../ui/Dialog";

export function ErasedNotice({ isOpen }: { isOpen: Signal<boolean> }) {
  const close = () => {
    isOpen.value = false;
  };
  return (
    <Dialog title={t("Your data has been deleted.")} onClose={close}>
      <p>{t("Your name, animal and history are gone. This device now plays as someone new.")}</p>
    </Dialog>
  );
}
