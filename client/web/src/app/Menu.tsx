// The menu: what belongs to this round or room, the other screens, and preferences.

import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { amHost, race, room } from "../net/mirror";
import { place } from "../net/session";
import { MODES, type Rules } from "../protocol.gen";
import { act } from "../room/act";
import { People } from "../room/People";
import { Settings } from "../room/Settings";
import { gameLink } from "../solo/links";
import { Dialog } from "../ui/Dialog";
import { Choice, DealCodeForm, Toggle } from "../ui/fields";
import { menuIsOpen } from "../ui/Screen";
import { share } from "../ui/share";
import { leaveRoom, playDeal, playMode, raceAFriend } from "./going";
import { colorMarks, showReactions, sound, theme } from "./prefs";
import { navigate } from "./router";

const THEMES = [
  { value: "auto", label: "As the device" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

const close = () => {
  menuIsOpen.value = false;
};

const Item = ({ children, go }: { children: string; go(): void }) => (
  <button
    type="button"
    onClick={() => {
      close();
      go();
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
  const page = (path: string) => () => navigate(path);
  return (
    <Dialog title="Menu" kind="drawer" onClose={close}>
      {place.value && <ThisGame />}
      <nav class="items" aria-label="Play">
        {(Object.keys(MODES) as Rules["mode"][]).map((mode) => (
          <Item key={mode} go={() => playMode(mode)}>
            {MODES[mode].title}
          </Item>
        ))}
        <Item go={page("/daily")}>Daily</Item>
        <Item go={raceAFriend}>Race a friend</Item>
        <Item go={page("/join")}>Join or watch</Item>
        <Item go={page("/quick")}>Quick race</Item>
        <Item go={page("/days")}>Past puzzles</Item>
        <Item go={page("/stats")}>My stats</Item>
        <Item go={page("/help")}>How to play</Item>
      </nav>
      <DealCodeForm
        action="Play it"
        onSubmit={(code) => {
          close();
          playDeal(code);
        }}
      />
      <div>
        <Toggle label="Color marks" checked={colorMarks.value} onChange={setTo(colorMarks)} />
        <Toggle label="Sound and vibration" checked={sound.value} onChange={setTo(sound)} />
        <Toggle
          label="Show reactions"
          checked={showReactions.value}
          onChange={setTo(showReactions)}
        />
        <Choice label="Theme" value={theme.value} options={[...THEMES]} onChange={setTo(theme)} />
      </div>
    </Dialog>
  );
}

function ThisGame() {
  const [managing, setManaging] = useState(false);
  const [here, current] = [room.value, race.value];
  if (!here) return null;
  if (here.kind === "solo" && current) {
    return (
      <div class="inline">
        <p class="grows">
          <small class="muted">This deal</small>
          <code>{current.deal}</code>
        </p>
        <Item go={() => share(gameLink(current), "Game link")}>Game link</Item>
      </div>
    );
  }
  const hostsARace = amHost.value && current !== null && current.phase !== "over";
  return (
    <>
      <div class="items">
        {hostsARace && <Item go={() => act({ type: "end_race" })}>End race</Item>}
        {hostsARace && (
          <button type="button" aria-expanded={managing} onClick={() => setManaging(!managing)}>
            Manage room
          </button>
        )}
        <Item go={leaveRoom}>Leave room</Item>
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
