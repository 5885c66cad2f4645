/**
 * How one page has another, made by `openPage`, show a replay. Stored builds hold their half of
 * this for good, so it can be added to and never changed.
 *
 * 1. The parent loads the page in an iframe of its own origin, with `?viewer` in the address. The
 *    page then joins no room, and touches no seat or resume token.
 * 2. The page posts the string `tickwire:viewer` to its parent, once it is listening.
 * 3. The parent answers with the file's bytes, as a `Uint8Array`. It may send others later.
 *
 * The page shows its own failures. Taking the frame away again is up to the parent.
 *
 * @module
 */

const PARAMETER = "viewer";
const READY = "tickwire:viewer";

/** Whether this page is only to show the replays that its parent sends. */
export function isViewerFrame(): boolean {
  return new URLSearchParams(location.search).has(PARAMETER);
}

/** The page's half: asks the parent for a replay, and calls `show` with each that comes. */
export function receiveReplays(show: (file: Uint8Array) => void): void {
  addEventListener("message", ({ source, origin, data }) => {
    if (source === parent && origin === location.origin && data instanceof Uint8Array) show(data);
  });
  parent.postMessage(READY, location.origin);
}

/**
 * The parent's half: loads the page at `address` in `frame`, and resolves once that has been sent
 * `file`. It stops waiting, and rejects, when `signal` aborts.
 */
export function sendReplay(
  frame: HTMLIFrameElement,
  address: string | URL,
  file: Uint8Array,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    addEventListener("message", function answer({ source, origin, data }) {
      if (source !== frame.contentWindow || origin !== location.origin || data !== READY) return;
      removeEventListener("message", answer);
      frame.contentWindow!.postMessage(file, location.origin);
      resolve();
    }, { signal });
    const url = new URL(address, location.href);
    url.searchParams.set(PARAMETER, "");
    frame.src = url.href;
  });
}
