// Quiet synthesized sounds and haptics. One switch mutes both.

import { sound } from "../../platform/storage/prefs";

const CUES = {
  pick: { notes: [520], buzz: [6] },
  unpick: { notes: [400], buzz: [4] },
  set: { notes: [659, 784, 1047], buzz: [12, 40, 12] },
  miss: { notes: [220, 185], buzz: [60] },
  notice: { notes: [440, 440], buzz: [10] },
  count: { notes: [587], buzz: [] },
  go: { notes: [880], buzz: [30] },
};
const NOTE_GAP = 0.07;
const VOLUME = 0.06;

let audio: AudioContext | undefined;

// Opening the audio device can take tens of milliseconds, so it waits until a press is drawn.
for (const gesture of ["pointerup", "keyup"]) {
  addEventListener(gesture, () => setTimeout(wakeAudio));
}

function wakeAudio() {
  if (!sound.peek() || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => undefined);
}

export function playCue(name: keyof typeof CUES) {
  if (!sound.peek() || !audio) return;
  const { notes, buzz } = CUES[name];
  navigator.vibrate?.(buzz);
  if (audio.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const at = audio.currentTime + index * NOTE_GAP;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain.setValueAtTime(0, at).linearRampToValueAtTime(VOLUME, at + 0.005);
    envelope.gain.exponentialRampToValueAtTime(0.0001, at + 0.16);
    tone.connect(envelope).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.17);
  }
}
