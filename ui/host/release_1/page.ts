// The script of a page that shows release 1's replays, with release 1's drawing.
import { ReplayError } from "../../../net/record/error.ts";
import { Bundler, ownModule } from "../bundle.ts";
import { findEntry } from "../page_folder.ts";
import { showsReplays } from "../page_source.ts";
import { loadPinned, PINNED_URL } from "./pinned.ts";
import { SCHEME } from "./redirect.ts";

const quoted = JSON.stringify;
const VIEWER = `import { adoptRelease1Page } from ${
  quoted(ownModule("ui/replay/release_1_viewer"))
};
  adoptRelease1Page();`;

/** For a sample. Rejects with a `ReplayError`, as the other does. */
export async function samplePage(name: string): Promise<string> {
  using bundler = new Bundler();
  const source = `import { pages } from ${quoted(PINNED_URL)}; pages[${quoted(name)}]();`;
  return await scriptOf(bundler, source);
}

/** For the game at `gameUrl`, as its source is now. */
export async function redirectedPage(gameUrl: string): Promise<string> {
  using bundler = new Bundler();
  const entry = (await findEntry(gameUrl))?.href, own = `import ${quoted(entry)};`;
  const page = entry && await bundler.bundle(own, { release1: "page" });
  const plain = `import game from ${quoted(gameUrl)};
    import { openPage } from "${SCHEME}browser.ts";
    openPage(game);`;
  return await scriptOf(bundler, page && await showsReplays(entry, page) ? own : plain);
}

async function scriptOf(bundler: Bundler, source: string): Promise<string> {
  await loadPinned();
  const { script, problem } = await bundler.bundle(source + VIEWER, { release1: "page" });
  if (problem === undefined) return script;
  // The problem has the server's paths in it, and so is for the log.
  const message = "This server's game cannot be bundled with release 1's engine.";
  throw new ReplayError(message, { cause: problem });
}
