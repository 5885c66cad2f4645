import type { Site, SiteOptions } from "../../net/host/server/site.ts";
import { type DevStatus, STATUS_PATH } from "../../ui/dev/status.ts";
import { bundle } from "../../ui/host/bundle.ts";
import { createPage } from "../../ui/host/page.ts";
import { type Resource, resource, respond, SCRIPT_TYPE } from "../../ui/host/resource.ts";
import { LIBRARY_PATH, librarySource } from "./compiler.ts";

const GAME_PAGE_PATH = "/dev/page.js";
/** For a page that another server makes, such as Vite's. */
const OVERLAY_PATH = "/dev/overlay.js";

/** What a development server has to show at this moment. */
export interface Served {
  readonly status: DevStatus;
  /** The newest script of the page that could be bundled. */
  readonly script: string | undefined;
}

/** The game's page as a server would serve it, but with the newest code, under the overlay. */
export function devSite(
  options: SiteOptions & { readonly allowOrigins: readonly string[] },
  current: () => Promise<Served>,
): Site {
  // Begun now, so that it is ready by the time that a browser asks.
  const library = bundleLibrary();
  let page = { version: "", site: createPage(options) };

  return async (request) => {
    const { pathname } = new URL(request.url), origin = request.headers.get("origin") ?? "";
    const isAllowed = options.allowOrigins.some((it) => it === origin || it === "*");
    const headers: HeadersInit = isAllowed ? { "access-control-allow-origin": origin } : {};
    const script = async (text: string): Promise<Response> =>
      respond(request, await resource(text, SCRIPT_TYPE), headers);
    if (pathname === LIBRARY_PATH) return respond(request, await library, headers);
    const { status, script: pageScript = "" } = await current();
    switch (pathname) {
      case STATUS_PATH:
        return Response.json(status, { headers: { ...headers, "cache-control": "no-store" } });
      case OVERLAY_PATH:
        return await script(overlaySource());
      case "/page.js":
        // The overlay comes first, so that it can reload a page whose own code throws.
        return await script(
          `${overlaySource(status.version)}await import(${JSON.stringify(GAME_PAGE_PATH)});`,
        );
      case GAME_PAGE_PATH:
        return await script(pageScript);
    }
    // A page keeps what it has read of its folder for a moment, which an edit must not wait for.
    if (page.version !== status.version) {
      page = { version: status.version, site: createPage(options) };
    }
    return await page.site(request);
  };
}

function overlaySource(version?: string): string {
  return `import { followDevServer } from "${LIBRARY_PATH}";\n` +
    `followDevServer(import.meta.url, ${JSON.stringify(version)});\n`;
}

async function bundleLibrary(): Promise<Resource> {
  const { script, problem } = await bundle(librarySource(), { readable: true });
  return await resource(
    problem ? `throw new Error(${JSON.stringify(problem)});` : script,
    SCRIPT_TYPE,
  );
}
