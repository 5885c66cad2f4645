import { bundle } from "./bundle.ts";

/** A module that is a game's rules alone, without its page. */
export function rulesSource(gameUrl: string): string {
  return `export { default } from ${JSON.stringify(gameUrl)};`;
}

/** The URL of each of the author's modules that a game's rules import, and of its own. */
export async function listRules(gameUrl: string): Promise<readonly string[]> {
  return (await bundle(rulesSource(gameUrl), { externalTickwire: true })).inputs;
}
