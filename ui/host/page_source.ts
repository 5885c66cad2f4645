import { type Bundle, isOwnModule, ownModule } from "./bundle.ts";
import { read } from "./modules.ts";

/** The module with which a page starts: the game's own `entry`, or else the plain page. */
export function pageSource(gameUrl: string, entry: string | undefined): string {
  if (entry) return `import ${JSON.stringify(entry)};`;
  return `import game from ${JSON.stringify(gameUrl)};
    import { openPage } from ${JSON.stringify(ownModule("browser"))};
    openPage(game);`;
}

/**
 * `entry`, if the page that was bundled from it can show a replay. One that is broken cannot, and
 * one that does not use `openPage` would join a room. The plain page then stands in.
 */
export async function replayPageOf(
  entry: string | undefined,
  { problem, inputs }: Bundle,
): Promise<string | undefined> {
  if (entry === undefined || problem !== undefined) return undefined;
  for (const url of inputs.filter((url) => /^(file|https?):/.test(url) && !isOwnModule(url))) {
    const bytes = await read(url).catch(() => undefined);
    if (/\bopenPage\b/.test(new TextDecoder().decode(bytes))) return entry;
  }
}
