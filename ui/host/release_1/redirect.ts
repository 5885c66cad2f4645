// Leads a game's imports of Tickwire to release 1's engine, however they are spelled.
import { resolve } from "../modules.ts";
import { type Pinned, PINNED_URL } from "./pinned.ts";

/** What the URL of a module of release 1 starts with. Its path there follows. */
export const SCHEME = "release-1:";

const PACKAGE = /^(?:npm:|jsr:)?(?:@tickwire\/)?tickwire(?:@[^/]+)?(?:\/(browser|testing))?$/;

/** As `resolve`, but with a URL of {@linkcode SCHEME} for whatever means a module of Tickwire. */
export function redirect(specifier: string, importer: string, pinned: Pinned): string {
  const named = PACKAGE.exec(specifier);
  if (named) return `${SCHEME}${named[1] ?? "mod"}.ts`;
  const url = resolve(specifier, importer), stem = url.replace(/\.[jt]s$/, "");
  // Longest first, or a sample's mod.ts would pass for the library's.
  const path = Object.keys(pinned.modules).sort((a, b) => b.length - a.length).find((path) => {
    const ending = path.replace(/\.ts$/, "");
    return stem.endsWith(`/${ending}`) && isTickwire(url, stem.slice(0, -ending.length), path);
  });
  return path ? SCHEME + path : url;
}

/** The text of the module at a URL that {@linkcode redirect} gave. */
export function redirectedSource(url: string, pinned: Pinned): string {
  const path = url.slice(SCHEME.length), names = Object.keys(pinned.modules[path]);
  const lines = names.map((name, i) => `const $${i} = all.${name}; export { $${i} as ${name} };`);
  return `import { modules } from ${JSON.stringify(PINNED_URL)};
    const all = modules[${JSON.stringify(path)}];
    ${lines.join("\n")}`;
}

/** Whether `url`, which is at `path` under `root`, is or was in a copy of Tickwire. */
function isTickwire(url: string, root: string, path: string): boolean {
  if (!url.startsWith("file:")) return /tickwire/i.test(root);
  // The checkout has moved, or an upgrade has moved the file.
  if (!exists(url)) return true;
  // A sample that is still there may have been edited into the author's own game.
  if (path.startsWith("games/")) return false;
  return ["ts", "js"].some((extension) => exists(`${root}engine/game/define_game.${extension}`));
}

function exists(url: string): boolean {
  try {
    return Deno.statSync(new URL(url)).isFile;
  } catch {
    return false;
  }
}
