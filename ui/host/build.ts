// Makes the build that a server keeps beside its replays.
import { fileURLToPath } from "node:url";
import type { Build } from "../../net/record/build.ts";
import { isAsLoaded } from "../../net/host/first_load.ts";
import type { BuildOptions } from "../../net/host/server/site.ts";
import { offThread } from "./build_jobs.ts";
import { Bundler, isOwnModule, ownModule } from "./bundle.ts";
import { findEntry, listPublicFiles } from "./page_folder.ts";
import { pageDigest, reachedFrom, showsReplays } from "./page_source.ts";

/** A build holds this much of the page's folder. What does not fit is served as it is today. */
const MAX_FILE_BYTES = 8 * 2 ** 20;

/**
 * Bundles a game that this process has loaded, and its page, with this engine. The same sources give
 * the same bytes anywhere. It rejects, in one line, if the rules cannot be bundled, do not load
 * alone, or their files are no longer those that were loaded.
 */
export async function makeBuild(gameUrl: string, options: BuildOptions): Promise<Build> {
  const { name, digests, signal } = options;
  using bundler = new Bundler();
  signal?.addEventListener("abort", () => bundler.close());
  signal?.throwIfAborted();

  const entry = (await findEntry(gameUrl))?.href;
  const withPage = (url?: string) => bundler.bundle(buildSource(gameUrl, url), { keepNames: true });
  let made = await withPage(entry);
  const page = await pageDigest(gameUrl, entry, made);
  // A page that is broken, or cannot show a replay, must not cost the match its build.
  const keepsPage = entry === undefined || await showsReplays(entry, made);
  if (!keepsPage) made = await withPage();
  if (made.problem !== undefined) throw new Error(made.problem);

  // After the bundler has read them, so that no edit can come between the check and the reading.
  for (const url of reachedFrom([gameUrl], made)) {
    const isSame = digests?.has(url)
      ? digests.get(url) === made.digests.get(url)
      : await isAsLoaded(url, isOwnModule(url) ? undefined : gameUrl);
    if (isSame) continue;
    throw new Error(`${fileURLToPath(url)} has changed since the server loaded it.`);
  }
  const files = keepsPage ? await readPublicFiles(gameUrl) : new Map();
  return await offThread("pack", { game: name, page, files }, made.script);
}

/** The module that has the exports of a `BuildModule`. Its page runs only when it is asked for. */
function buildSource(gameUrl: string, entry: string | undefined): string {
  const quoted = JSON.stringify;
  const page = entry ? `import(${quoted(entry)})` : `Promise.resolve(plainPage(game))`;
  return `import game from ${quoted(gameUrl)};
    import { replayerOf } from ${quoted(ownModule("net/record/replayer"))};
    import { openPage as plainPage } from ${quoted(ownModule("browser"))};
    export const replayer = replayerOf(game);
    export const openPage = () => ${page};`;
}

/** As many files as fit, the smallest first. */
async function readPublicFiles(gameUrl: string): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  const sized = await Promise.all(
    [...await listPublicFiles(gameUrl)].map(async ([path, { url }]) => {
      return { path, url, size: (await Deno.stat(url).catch(() => undefined))?.size ?? Infinity };
    }),
  );
  sized.sort((a, b) => a.size - b.size || (a.path < b.path ? -1 : 1));
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  let total = 0;
  for (const { path, url, size } of sized) {
    if ((total += size) > MAX_FILE_BYTES) break;
    const bytes = await Deno.readFile(url).catch(() => undefined);
    if (bytes) files.set(path, bytes);
  }
  return files;
}
