import { fileURLToPath } from "node:url";
import type { Log } from "../../net/lobby/log.ts";
import { type Bundle, bundle, isOwnModule } from "./bundle.ts";
import { findEntry } from "./page_folder.ts";
import { pageDigest, pageSource } from "./page_source.ts";
import { type Resource, resource, SCRIPT_TYPE } from "./resource.ts";

/** Strangers cause these looks at the disk, so they are rationed. */
const RECHECK_MS = 1000;

interface Built {
  readonly resource: Resource;
  readonly entry: string | undefined;
  /** When each module that is not Tickwire's own was last written. */
  readonly versions: ReadonlyMap<string, number | undefined>;
}

/** A page's one script. It is built when first asked for, and again once its sources change. */
export class PageScript {
  readonly #gameUrl: string;
  readonly #log: Log;
  #built: Promise<Built> | undefined;
  #checkAtMs = 0;

  constructor(gameUrl: string, log: Log) {
    this.#gameUrl = gameUrl;
    this.#log = log;
  }

  async get(): Promise<Resource> {
    if (performance.now() >= this.#checkAtMs) {
      this.#checkAtMs = Infinity;
      this.#built = this.#refresh(this.#built)
        .finally(() => this.#checkAtMs = performance.now() + RECHECK_MS);
    }
    return (await this.#built!).resource;
  }

  async #refresh(last: Promise<Built> | undefined): Promise<Built> {
    const old = await last, entry = (await findEntry(this.#gameUrl))?.href;
    if (old && old.entry === entry && !await hasChanged(old)) return old;

    const made = await bundle(pageSource(this.#gameUrl, entry));
    const versions = await versionsOf(made.inputs);
    this.#warnOfNewRules(versions);
    return {
      resource: await resource(await this.#scriptOf(made, entry), SCRIPT_TYPE),
      entry,
      versions,
    };
  }

  async #scriptOf(made: Bundle, entry: string | undefined): Promise<string> {
    const { script, problem } = made, digest = await pageDigest(this.#gameUrl, entry, made);
    // By this the page can ask whether a replay is of its own build.
    if (problem === undefined) return `globalThis.tickwirePage="${digest}";${script}`;
    const message = `The page cannot be built: ${problem}`;
    this.#log({ level: "error", event: "page-failed", message });
    return `document.body.textContent = "The page cannot be built. The server's log says why.";`;
  }

  /** The server plays the rules that it loaded, and a page with newer ones would desync. */
  #warnOfNewRules(versions: Built["versions"]): void {
    const pages = ["page/", "page."].map((start) => new URL(start, this.#gameUrl).href);
    for (const [url, writtenMs = 0] of versions) {
      if (writtenMs <= performance.timeOrigin || pages.some((it) => url.startsWith(it))) continue;
      const message = `${fileURLToPath(url)} has changed since the server started. ` +
        `If the game's rules use it, restart the server.`;
      return this.#log({ level: "warn", event: "game-changed", message });
    }
  }
}

async function hasChanged({ versions }: Built): Promise<boolean> {
  const now = await versionsOf([...versions.keys()]);
  return [...versions].some(([url, writtenMs]) => now.get(url) !== writtenMs);
}

async function versionsOf(urls: readonly string[]): Promise<Built["versions"]> {
  const watched = urls.filter((url) => url.startsWith("file:") && !isOwnModule(url));
  return new Map(
    await Promise.all(watched.map(async (url) => {
      const info = await Deno.stat(new URL(url)).catch(() => undefined);
      return [url, info?.mtime?.getTime()] as const;
    })),
  );
}
