// What a server has under /builds/: the builds that it holds, each as a page of its own.
//
//   HASH.js                 the build itself
//   HASH/                   its page, and under that its page's files
//   HASH/is?page=DIGEST     whether a page with that code draws just as the build's does
//   release-1/GAME/         the page for a replay of release 1
import type { SiteOptions } from "../../net/host/server/site.ts";
import { ReplayError } from "../../net/record/error.ts";
import { offThread } from "./build_jobs.ts";
import type { UnpackedBuild } from "./build_worker.ts";
import { ownModule } from "./bundle.ts";
import { PLAIN_HEADERS, plainHtml } from "./plain_html.ts";
import { HTML_TYPE, type Resource, resource, respond, SCRIPT_TYPE } from "./resource.ts";

const BUILD_PATH = /^\/builds\/([0-9a-f]{64})(\.js|\/.*)$/;
const RELEASE_1_PATH = /^\/builds\/release-1\/([\w-]+)(\/.*)$/;
const RELEASE_1_SAMPLES = ["arena", "football"];
const IMMUTABLE = { "cache-control": "public, max-age=31536000, immutable" };
const LOADER = `import { openPage } from "./build.js";\nopenPage();\n`;

/** So that the requests of one visit read and check a build once, it is held this long. */
const HOLD_MS = 5000;
const MAX_HELD = 4;

/** A file of today's page folder. */
export type FileAt = (path: string) => Promise<Resource | undefined>;

/** Answers requests under `/builds/`. */
export class BuildRoutes {
  readonly #options: SiteOptions;
  readonly #fileAt: FileAt;
  readonly #held = new Map<string, { build: Promise<UnpackedBuild>; untilMs: number }>();
  readonly #release1Scripts = new Map<string, Promise<Resource>>();

  constructor(options: SiteOptions, fileAt: FileAt) {
    this.#options = options;
    this.#fileAt = fileAt;
  }

  /** `path` is decoded. It gives `undefined` for one that is not its own. */
  async respond(request: Request, path: string): Promise<Response | undefined> {
    const build = BUILD_PATH.exec(path), old = RELEASE_1_PATH.exec(path);
    try {
      if (build) return await this.#serveBuild(request, build[1], build[2]);
      if (old) return await this.#serveRelease1(request, old[1], old[2]);
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      const headers = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
      return new Response(`${error.message}\n`, { status: 404, headers });
    }
  }

  async #serveBuild(request: Request, hash: string, path: string): Promise<Response | undefined> {
    const build = await this.#hold(hash);
    if (path === ".js" || path === "/build.js") return respond(request, build.script, IMMUTABLE);
    if (path === "/page.js") return respond(request, await resource(LOADER, SCRIPT_TYPE));
    if (path === "/is") {
      const page = new URL(request.url).searchParams.get("page");
      const isSame = page === build.page && await this.#hasSameFiles(build);
      return Response.json(isSame, { headers: { "cache-control": "no-store" } });
    }
    if (path === "/") {
      return await pageOf(request, build.game, build.files.get("/index.html")?.bytes);
    }
    const file = build.files.get(path);
    return file ? respond(request, file, IMMUTABLE) : await this.#serveToday(request, path);
  }

  #hold(hash: string): Promise<UnpackedBuild> {
    const held = this.#held, nowMs = performance.now();
    for (const [key, { untilMs }] of held) if (untilMs < nowMs) held.delete(key);
    if (!held.has(hash)) {
      if (held.size === MAX_HELD) held.delete(held.keys().next().value!);
      const build = this.#read(hash);
      held.set(hash, { build, untilMs: nowMs + HOLD_MS });
      build.catch(() => held.delete(hash));
    }
    return held.get(hash)!.build;
  }

  async #read(hash: string): Promise<UnpackedBuild> {
    const bytes = await this.#options.readBuild?.(hash);
    const place = `builds/${hash}.js in this server's data directory`;
    // A store may check the hash itself, and then gives nothing for a build that was altered.
    if (!bytes) {
      throw new ReplayError(`The replay's build is missing or altered: it should be ${place}.`);
    }
    return await offThread("unpack", hash, bytes, place);
  }

  async #hasSameFiles({ files }: UnpackedBuild): Promise<boolean> {
    for (const [path, { etag }] of files) {
      if ((await this.#fileAt(path))?.etag !== etag) return false;
    }
    return true;
  }

  async #serveToday(request: Request, path: string): Promise<Response | undefined> {
    const file = await this.#fileAt(path);
    return file && respond(request, file);
  }

  async #serveRelease1(
    request: Request,
    name: string,
    path: string,
  ): Promise<Response | undefined> {
    const { game, gameUrl } = this.#options;
    const isAuthors = name === game.name && gameUrl !== ownModule(`games/${name}/mod`);
    if (!isAuthors && !RELEASE_1_SAMPLES.includes(name)) {
      throw new ReplayError(`The replay is of ${name}, and this server has no such game.`);
    }
    const script = await this.#release1Script(name, isAuthors);
    if (path === "/page.js") return respond(request, script);
    if (path !== "/") return await this.#serveToday(request, path);
    const html = isAuthors ? await this.#fileAt("/index.html") : undefined;
    return await pageOf(request, name, html?.bytes);
  }

  /** Bundled once, even if it fails: strangers can ask for it. */
  #release1Script(name: string, isAuthors: boolean): Promise<Resource> {
    const { gameUrl, log } = this.#options;
    const script = this.#release1Scripts.get(name) ?? import("./release_1/page.ts")
      .then((pages) => isAuthors ? pages.redirectedPage(gameUrl) : pages.samplePage(name))
      .then((text) => resource(text, SCRIPT_TYPE), ({ message, cause = message }) => {
        log({ level: "error", event: "page-failed", message: `No page for release 1: ${cause}` });
        throw new ReplayError("This server has no page for release 1. Its log says why.");
      });
    this.#release1Scripts.set(name, script);
    return script;
  }
}

/** A game's own HTML, or else the plain one. The former was written to be served at the root. */
async function pageOf(request: Request, name: string, html?: Uint8Array): Promise<Response> {
  const text = html
    ? new TextDecoder().decode(html).replace(/\b((?:src|href)\s*=\s*["']?)\/(?!\/)/gi, "$1./")
    : plainHtml(name);
  return respond(request, await resource(text, HTML_TYPE), html ? {} : PLAIN_HEADERS);
}
