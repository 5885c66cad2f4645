/** The oldest versions that have all that the page and the client need. */
export const OLDEST_BROWSERS = { chrome: 108, firefox: 112, safari: 16.4 };

/** What a visitor with an older one is told. */
export function tooOld(): string {
  const { chrome, firefox, safari } = OLDEST_BROWSERS;
  return "This browser is too old to play this game. " +
    `Please use Chrome or Edge ${chrome}, Firefox ${firefox}, Safari ${safari}, or a newer one.`;
}

/**
 * Looks for the newest things that the page needs. Its text also goes into the page's HTML, for
 * browsers that cannot even parse the bundle: so it names nothing of ours, in the oldest syntax.
 */
export function isBrowserNewEnough(): boolean {
  try {
    return CSS.supports("height", "1dvh") &&
      "roundRect" in CanvasRenderingContext2D.prototype &&
      "adoptedStyleSheets" in Document.prototype &&
      "replaceSync" in CSSStyleSheet.prototype &&
      "throwIfAborted" in AbortSignal.prototype &&
      "timeout" in AbortSignal &&
      "findLast" in Array.prototype &&
      "at" in Array.prototype &&
      "hasOwn" in Object;
  } catch (_missing) {
    return false;
  }
}
