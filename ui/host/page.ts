import type { Site, SiteOptions } from "../../net/host/server/site.ts";
import { listPublicFiles, type PublicFile } from "./page_folder.ts";
import { PageScript } from "./page_script.ts";
import { type Resource, resource, respond } from "./resource.ts";

/** The folder is listed again, and its files are read again, after this long. */
const LISTING_MS = 1000;

/**
 * For the HTML that is written here: no script but its own, and nothing from another site. It may
 * connect anywhere, since its room may be on any server of a fleet.
 */
const POLICY = "default-src 'self' data: blob:; script-src 'self' 'wasm-unsafe-eval'; " +
  "style-src 'self' 'unsafe-inline'; connect-src * ws: wss: data: blob:; base-uri 'none'";

interface Listing {
  readonly files: Promise<Map<string, PublicFile>>;
  readonly read: Map<string, Promise<Resource | undefined>>;
  readonly untilMs: number;
}

/** Serves a game's page: its HTML at `/`, its script at `/page.js`, and its `page` folder. */
export function createPage({ game, gameUrl, log }: SiteOptions): Site {
  const script = new PageScript(gameUrl, log);
  const html = resource(plainHtml(game.name), "text/html; charset=utf-8");
  let listing: Listing | undefined;

  async function fileAt(path: string): Promise<Resource | undefined> {
    if (!listing || performance.now() > listing.untilMs) {
      const untilMs = performance.now() + LISTING_MS;
      listing = { files: listPublicFiles(gameUrl), read: new Map(), untilMs };
    }
    const { files, read } = listing, file = (await files).get(path);
    if (file && !read.has(path)) {
      const bytes = Deno.readFile(file.url);
      read.set(path, bytes.then((it) => resource(it, file.mediaType), () => undefined));
    }
    return await read.get(path);
  }

  return async (request) => {
    const path = decode(new URL(request.url).pathname);
    if (path === "/page.js") return respond(request, await script.get());
    const file = await fileAt(path === "/" ? "/index.html" : path);
    if (file) return respond(request, file);
    if (path === "/") return respond(request, await html, { "content-security-policy": POLICY });
  };
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return "";
  }
}

/** A game's name is letters, digits, `-` and `_`, so it needs no escaping. */
function plainHtml(name: string): string {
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
