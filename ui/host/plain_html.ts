import { createHash } from "node:crypto";
import { isBrowserNewEnough, tooOld } from "../page/old_browser.ts";

/** A classic script, which runs where the bundle cannot. It has the last word on the page. */
const BROWSER_CHECK = `if (!(${isBrowserNewEnough})()) ` +
  `onload = function () { document.body.textContent = ${JSON.stringify(tooOld())}; };`;
const CHECK_HASH = createHash("sha256").update(BROWSER_CHECK).digest("base64");

/**
 * For the HTML that is written here: no script but its own, and nothing from another site. It may
 * connect anywhere, since its room may be on any server of a fleet.
 */
const POLICY = [
  "default-src 'self' data: blob:",
  `script-src 'self' 'wasm-unsafe-eval' 'sha256-${CHECK_HASH}'`,
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "connect-src * ws: wss: data: blob:",
  "base-uri 'none'",
].join("; ");

export const PLAIN_HEADERS = { "content-security-policy": POLICY };

/** A game's name is letters, digits, `-` and `_`, so it needs no escaping. */
export function plainHtml(name: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="theme-color" content="#0c1018">
<title>${name}</title>
<link rel="icon" href="data:,">
<style>
  body { margin: 0; background: #0c1018; color: #8d99b0; font: 16px system-ui, sans-serif }
  body:not(:has(*)) { display: grid; place-items: center; height: 100dvh; text-align: center }
  body:empty::before { content: "Loading ${name}…" }
</style>
<noscript><style>body:empty::before { content: "This game needs JavaScript." }</style></noscript>
<script>${BROWSER_CHECK}</script>
<script type="module" src="page.js"></script>
<body></body></html>`;
}
