import { useEffect } from "preact/hooks";

/** Keep the screen on, where the browser allows it. It lets go whenever the page is hidden. */
export function useScreenAwake() {
  useEffect(() => {
    let held: Promise<WakeLockSentinel | undefined> | undefined;
    const hold = () => {
      if (!document.hidden) held = navigator.wakeLock?.request("screen").catch(() => undefined);
    };
    hold();
    document.addEventListener("visibilitychange", hold);
    return () => {
      document.removeEventListener("visibilitychange", hold);
      held?.then((lock) => lock?.release());
    };
  }, []);
}
