// Settings: what this browser remembers of the player's choices, deal codes, and the way to their data.

import type { Signal } from "@preact/signals";
import { GameLink } from "../features/solo/GameLink";
import { shownTable } from "../game/alone/table";
import { useRoomStore } from "../net/context";
import { t } from "../platform/i18n/i18n";
import { chosenLanguage, loadLanguage } from "../platform/i18n/language";
import LANGUAGES from "../platform/i18n/languages.json";
import { pathTo } from "../platform/routing/routes";
import { colorMarks, showCheckBar, showReactions, sound, theme } from "../platform/storage/prefs";
import { Dialog } from "../ui/Dialog";
import { Choice, DealCodeForm, Toggle } from "../ui/fields";
import { useOpenPasted } from "../ui/openPasted";
import { opens } from "../ui/Screen";
import { showToast } from "../ui/toast";

const close = opens(null);

const themes = () =>
  [
    { value: "auto", label: t("As the device") },
    { value: "light", label: t("Light") },
    { value: "dark", label: t("Dark") },
  ] as const;

const setTo =
  <T,>(preference: Signal<T>) =>
  (value: T) => {
    preference.value = value;
  };

export const Switch = ({ label, of }: { label: string; of: Signal<boolean> }) => (
  <Toggle label={label} checked={of.value} onChange={setTo(of)} />
);

export function Preferences() {
  const openPasted = useOpenPasted();
  const { race } = useRoomStore();
  return (
    <Dialog title={t("Settings")} kind="drawer" onClose={close}>
      <div>
        <Language />
        <Choice label={t("Theme")} value={theme.value} options={themes()} onChange={setTo(theme)} />
        <Switch label={t("Sound and vibration")} of={sound} />
        <Switch label={t("Color marks")} of={colorMarks} />
        <Switch label={t("Check bar")} of={showCheckBar} />
        <Switch label={t("Show reactions")} of={showReactions} />
      </div>
      {shownTable.value && race.value && <GameLink race={race.value} />}
      <DealCodeForm
        action={t("Play it")}
        onSubmit={(code) => {
          close();
          openPasted(code);
        }}
      />
      <a class="button" href={pathTo("stats")} onClick={close}>
        {t("My devices and data")}
      </a>
    </Dialog>
  );
}

function Language() {
  const choose = (language: string) => {
    const before = chosenLanguage.value;
    chosenLanguage.value = language;
    loadLanguage().catch(() => {
      // The one before is kept for the next start, which may have no connection either.
      if (chosenLanguage.value === language) chosenLanguage.value = before;
      showToast(t("That language could not be fetched. Try again."));
    });
  };
  const named = Object.entries(LANGUAGES).map(([value, label]) => ({ value, label, lang: value }));
  return (
    <Choice
      label={t("Language")}
      value={chosenLanguage.value}
      options={[{ value: "", label: t("As the browser") }, ...named]}
      onChange={choose}
    />
  );
}
