// The menu: what belongs to this round or room, the other screens, and preferences.

import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { PLAYERS } from "../features/devices/switching";
import { People } from "../features/room/lobby/People";
import { Settings } from "../features/room/lobby/Settings";
import { useEndRace } from "../features/room/useEndRace";
import { TimeLimits } from "../features/solo/TimeLimits";
import { useRoomStore, useSession } from "../net/context";
import { currentRoom } from "../net/currentRoom";
import { playMode, returnToRoom, useNavigation } from "../net/navigation";
import { t } from "../platform/i18n/i18n";
import { chosenLanguage, loadLanguage } from "../platform/i18n/language";
import LANGUAGES from "../platform/i18n/languages.json";
import { navigate, route } from "../platform/routing/router";
import { gamePath, matchRoute, pathTo } from "../platform/routing/routes";
import { openView } from "../platform/routing/views";
import { colorMarks, showReactions, sound, theme } from "../platform/storage/prefs";
import { MODES, type Rules } from "../protocol.gen";
import { AvatarItem } from "../ui/AvatarPicker";
import { Dialog } from "../ui/Dialog";
import { Choice, DealCodeForm, Toggle } from "../ui/fields";
import { openPasted } from "../ui/openPasted";
import { menuIsOpen } from "../ui/Screen";
import { share, usePublicUrl } from "../ui/share";
import { showToast } from "../ui/toast";
import "./Menu.css";

const themes = () =>
  [
    { value: "auto", label: t("As the device") },
    { value: "light", label: t("Light") },
    { value: "dark", label: t("Dark") },
  ] as const;

const close = () => {
  menuIsOpen.value = false;
};

function isAwayFromRoom() {
  const room = currentRoom.value;
  return room && matchRoute(route.value.path).name !== (room.seated ? "room" : "watch");
}

const Item = ({ children, onPress }: { children: string; onPress(): void }) => (
  <button
    type="button"
    onClick={() => {
      close();
      onPress();
    }}
  >
    {children}
  </button>
);

const setTo =
  <T,>(preference: Signal<T>) =>
  (value: T) => {
    preference.value = value;
  };

export function Menu() {
  const { joined } = useSession();
  const { raceAFriend } = useNavigation();
  const page = (path: string) => () => navigate(path);
  const chooseLimit = () => {
    menuIsOpen.value = "clock";
  };
  if (menuIsOpen.value === "clock") return <TimeLimits onClose={close} />;
  return (
    <Dialog title={t("Menu")} kind="drawer" onClose={close}>
      {isAwayFromRoom() && <Item onPress={returnToRoom}>{t("Back to room")}</Item>}
      {joined.value && <ThisGame />}
      <nav class="items" aria-label={t("menu|Play")}>
        {(Object.keys(MODES) as Rules["mode"][]).map((mode) => (
          <Item key={mode} onPress={() => playMode(mode)}>
            {MODES[mode].title()}
          </Item>
        ))}
        <Item onPress={page(pathTo("today"))}>{t("Daily")}</Item>
        <Item onPress={chooseLimit}>{t("Against the clock")}</Item>
        <Item onPress={raceAFriend}>{t("Race a friend")}</Item>
        <Item onPress={page(pathTo("join"))}>{t("Join or watch")}</Item>
        <Item onPress={page(pathTo("quick"))}>{t("Quick race")}</Item>
        <Item onPress={page(pathTo("days"))}>{t("Past puzzles")}</Item>
        <Item onPress={page(pathTo("stats"))}>{t("My stats")}</Item>
        <Item onPress={page(pathTo("help"))}>{t("How to play")}</Item>
        <Item onPress={page(pathTo("learn"))}>{t("Learn to play")}</Item>
      </nav>
      <Item onPress={() => openView(PLAYERS)}>{t("Switch player")}</Item>
      <AvatarItem />
      <DealCodeForm
        action={t("Play it")}
        onSubmit={(code) => {
          close();
          openPasted(code);
        }}
      />
      <div>
        <Language />
        <Toggle label={t("Color marks")} checked={colorMarks.value} onChange={setTo(colorMarks)} />
        <Toggle label={t("Sound and vibration")} checked={sound.value} onChange={setTo(sound)} />
        <Toggle
          label={t("Show reactions")}
          checked={showReactions.value}
          onChange={setTo(showReactions)}
        />
        <Choice label={t("Theme")} value={theme.value} options={themes()} onChange={setTo(theme)} />
      </div>
    </Dialog>
  );
}

function Language() {
  const choose = (language: string) => {
    chosenLanguage.value = language;
    loadLanguage().catch(() => showToast(t("That language could not be fetched. Try again.")));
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

function ThisGame() {
  const { amHost, race, room } = useRoomStore();
  const { leaveRoom } = useNavigation();
  const endRace = useEndRace();
  const publicUrl = usePublicUrl();
  const [managing, setManaging] = useState(false);
  const [here, current] = [room.value, race.value];
  if (!here) return null;
  if (here.kind === "solo" && current) {
    return (
      <div class="inline">
        <p class="grows">
          <small class="muted">{t("This deal")}</small>
          {current.deal ? <code>{current.deal}</code> : t("Daily puzzle")}
        </p>
        <Item onPress={() => share(publicUrl(gamePath(current)), t("Game link copied."))}>
          {t("Game link")}
        </Item>
      </div>
    );
  }
  const hostsARace = amHost.value && current !== null && current.phase !== "over";
  return (
    <>
      <div class="items">
        {hostsARace && <Item onPress={endRace}>{t("End race")}</Item>}
        {hostsARace && (
          <button type="button" aria-expanded={managing} onClick={() => setManaging(!managing)}>
            {t("Manage room")}
          </button>
        )}
        <Item onPress={leaveRoom}>{t("Leave room")}</Item>
      </div>
      {hostsARace && managing && (
        <>
          <People room={here} />
          <Settings room={here} />
        </>
      )}
    </>
  );
}
