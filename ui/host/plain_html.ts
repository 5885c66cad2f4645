/**
 * For the HTML that is written here: no script but its own, and nothing from another site. It may
 * connect anywhere, since its room may be on any server of a fleet.
 */
const POLICY = "default-src 'self' data: blob:; script-src 'self' 'wasm-unsafe-eval'; " +
  "style-src 'self' 'unsafe-inline'; connect-src * ws: wss: data: blob:; " +
  "worker-src 'self' blob:; base-uri 'none'";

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
  body:not(:has(*)) { display: grid; place-items: center; height: 100dvh }
  body:empty::before { content: "Loading ${name}…" }
</style>
<script type="module" src="page.js"></script>
<body></body></html>`;
}
