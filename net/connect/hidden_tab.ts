// A browser slows a hidden tab's timers, to as few as one a minute. It leaves a worker's alone.

const BEAT_MS = 50;
/** It beats once for each message, so that none pile up before a page that is frozen. */
const METRONOME = `onmessage = () => setTimeout(() => postMessage(0), ${BEAT_MS})`;

/** Calls `beat` steadily whenever this is a page that is hidden. Gives the function that stops it. */
export function beatWhileHidden(beat: () => void): () => void {
  const page: (EventTarget & { readonly hidden: boolean }) | undefined = Reflect.get(
    globalThis,
    "document",
  );
  if (!page?.addEventListener) return () => {};
  let worker: Worker | undefined;
  const follow = (): void => {
    worker?.terminate();
    worker = page.hidden ? startMetronome(beat) : undefined;
  };
  page.addEventListener("visibilitychange", follow);
  follow();
  return () => {
    page.removeEventListener("visibilitychange", follow);
    worker?.terminate();
  };
}

/** From a blob, since it is wanted most while the server is down. A page's policy may forbid it. */
function startMetronome(beat: () => void): Worker | undefined {
  const url = URL.createObjectURL(new Blob([METRONOME], { type: "text/javascript" }));
  try {
    const worker = new Worker(url);
    worker.onmessage = () => {
      worker.postMessage(0);
      beat();
    };
    worker.postMessage(0);
    return worker;
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(url);
  }
}
