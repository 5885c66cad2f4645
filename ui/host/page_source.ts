import { type Bundle, isOwnModule, ownModule } from "./bundle.ts";
import { read } from "./modules.ts";
import { sha256 } from "./resource.ts";

/** The module with which a page starts: the game's own `entry`, or else the plain page. */
export function pageSource(gameUrl: string, entry: string | undefined): string {
  if (entry) return `import ${JSON.stringify(entry)};`;
  return `import game from ${JSON.stringify(gameUrl)};
    import { openPage } from ${JSON.stringify(ownModule("browser"))};
    openPage(game);`;
}

/** The modules of a bundle at `urls`, and all that they import. */
export function reachedFrom(urls: readonly string[], { imports }: Bundle): string[] {
  const reached = new Set(urls);
  for (const next of reached) for (const imported of imports.get(next) ?? []) reached.add(imported);
  return [...reached];
}

/** A SHA-256 of the code of that page. It is the same in any bundle that holds the page. */
export function pageDigest(
  gameUrl: string,
  entry: string | undefined,
  made: Bundle,
): Promise<string> {
  const urls = reachedFrom(entry ? [entry] : [gameUrl, ownModule("browser")], made);
  return sha256(urls.map((url) => made.digests.get(url)).sort().join());
}

/** Whether the page at `entry` can show a replay. One that does not use `openPage` joins a room. */
export async function showsReplays(entry: string, made: Bundle): Promise<boolean> {
  if (made.problem !== undefined) return false;
  for (const url of reachedFrom([entry], made)) {
    if (!made.digests.has(url) || isOwnModule(url)) continue;
    const bytes = await read(url).catch(() => undefined);
    if (/\bopenPage\b/.test(new TextDecoder().decode(bytes))) return true;
  }
  return false;
}
