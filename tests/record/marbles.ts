// An author's project, written out from the fixtures with any edits.
import { pathToFileURL } from "node:url";

const FILES = {
  "game.ts": "game.ts.txt",
  "page/main.ts": "page/main.ts.txt",
  "page/look.txt": "page/look.txt",
};

export function fixturePath(name: string): string {
  return `${import.meta.dirname}/fixtures/${name}`;
}

/** Each edit replaces text that must be there. It gives the path of the game's module. */
export function writeMarbles(folder: string, edits: Record<string, string> = {}): string {
  const unused = new Set(Object.keys(edits));
  Deno.mkdirSync(`${folder}/page`, { recursive: true });
  for (const [name, source] of Object.entries(FILES)) {
    let text = Deno.readTextFileSync(fixturePath(`marbles/${source}`));
    for (const [old, edited] of Object.entries(edits)) {
      if (text.includes(old)) unused.delete(old);
      text = text.replace(old, edited);
    }
    Deno.writeTextFileSync(`${folder}/${name}`, text);
  }
  if (unused.size > 0) throw new Error(`The marbles have no ${[...unused]}.`);
  return `${folder}/game.ts`;
}

/** The game with those edits, on today's engine. */
export async function loadMarbles(folder: string, edits: Record<string, string> = {}) {
  return (await import(`${pathToFileURL(writeMarbles(`${folder}/${crypto.randomUUID()}`, edits))}`))
    .default;
}

/** A change to a number, a new field, and another drawing. */
export const BALANCE_PATCH = {
  "fixed(12)": "fixed(15)",
  "score: field.int": "bumps: field.int, score: field.int",
  "the first page": "the second page",
  "glass": "steel",
};
