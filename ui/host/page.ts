import type { Site, SiteOptions } from "../../net/host/server/site.ts";
import { BuildRoutes } from "./build_routes.ts";
import { listPublicFiles, type PublicFile } from "./page_folder.ts";
import { PageScript } from "./page_script.ts";
import { PLAIN_HEADERS, plainHtml } from "./plain_html.ts";
import { HTML_TYPE, type Resource, resource, respond } from "./resource.ts";

/** The folder is listed again, and its files are read again, after this long. */
const LISTING_MS = 1000;

interface FolderListing {
  readonly files: Promise<Map<string, PublicFile>>;
  readonly read: Map<string, Promise<Resource | undefined>>;
  readonly untilMs: number;
}

/** Serves a game's page: its HTML at `/`, its script at `/page.js`, its `page` folder, and builds. */
export function createPage(options: SiteOptions): Site {
  const { game, gameUrl, log } = options, builds = new BuildRoutes(options, fileAt);
  const script = new PageScript(gameUrl, log);
  const html = resource(plainHtml(game.name), HTML_TYPE);
  let listing: FolderListing | undefined;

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
    if (path === "/") return respond(request, await html, PLAIN_HEADERS);
    return await builds.respond(request, path);
  };
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return "";
  }
}
