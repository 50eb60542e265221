import { useEffect } from "preact/hooks";

// A browser drops the lock when the page is hidden, and Safari grants one only after a gesture.
const CHANCES = ["visibilitychange", "pointerup", "touchend", "keydown"];

/** Keep the screen on, where the browser allows it. */
export function useWakeLock() {
  useEffect(() => {
    let lock: WakeLockSentinel | undefined;
    let wanted = true;
    const isHeld = () => lock && !lock.released;
    const request = async () => {
      if (document.hidden || isHeld()) return;
      const granted = await navigator.wakeLock?.request("screen").catch(() => undefined);
      if (wanted && !isHeld()) lock = granted;
      else granted?.release();
    };
    request();
    for (const type of CHANCES) document.addEventListener(type, request, true);
    return () => {
      wanted = false;
      for (const type of CHANCES) document.removeEventListener(type, request, true);
      lock?.release();
    };
  }, []);
}
