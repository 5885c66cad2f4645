// Holds a tree of sources to the table of layers.
import { posix } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { offersGlobal, offersPackage } from "./runtimes.ts";
import type { Source } from "./sources.ts";
import { BANS, type Layer, LAYERS } from "./table.ts";

/** Sources by their paths from the project's root. */
export type Tree = ReadonlyMap<string, Source>;

/** The import map, and the names by which a package can import itself. */
const ALIASES = new Map<string, string>([
  ...Object.entries(config.imports),
  ...Object.entries(config.exports).map(([name, to]) => [config.name + name.slice(1), to] as const),
]);

/** A line for each import or global that a file's layer does not allow. */
export function breaches(tree: Tree): string[] {
  return [...tree].flatMap(([path, { imports, urls, globals }]) => {
    const layer = layerOf(path);
    if (!layer) return [`${path} is in no layer`];
    const targets = [...imports, ...urls].map((specifier) => resolve(specifier, path));
    const isBanned = (name: string) =>
      BANS.some((ban) => ban.path.test(path) && ban.name.test(name));
    return [
      ...targets.filter((to) => !mayImport(layer, to) || isBanned(to.name)).map((to) =>
        `imports ${to.name}`
      ),
      ...[...globals].filter((name) => !offersGlobal(layer.runtime, name) || isBanned(name)).map((
        g,
      ) => `uses ${g}`),
    ].map((breach) => `${path} ${breach}`);
  });
}

/** A line for each import that closes a cycle. A worker's URL loads nothing, and closes none. */
export function cycles(tree: Tree): string[] {
  const found: string[] = [], trail: string[] = [], done = new Set<string>();
  function visit(path: string) {
    if (trail.includes(path)) found.push([...trail.slice(trail.indexOf(path)), path].join(" → "));
    else if (!done.has(path)) {
      trail.push(path);
      for (const specifier of tree.get(path)?.imports ?? []) visit(resolve(specifier, path).name);
      done.add(trail.pop()!);
    }
  }
  for (const path of tree.keys()) visit(path);
  return found;
}

/** A file by its path from the root, or a package or built-in module by its name. */
interface Target {
  readonly name: string;
  readonly isFile: boolean;
}

function resolve(specifier: string, importer: string): Target {
  if (specifier.startsWith(".")) {
    return { name: posix.join(posix.dirname(importer), specifier), isFile: true };
  }
  const mapped = ALIASES.get(specifier) ?? specifier;
  if (mapped.startsWith(".")) return { name: posix.normalize(mapped), isFile: true };
  const [, name = mapped] = /^(?:npm:|jsr:)?((?:@[\w.-]+\/)?[\w.-]+)(?:$|[@/])/.exec(mapped) ?? [];
  return { name, isFile: false };
}

function layerOf(path: string): Layer | undefined {
  return LAYERS
    .filter((layer) => layer.path.endsWith("/") ? path.startsWith(layer.path) : path === layer.path)
    .sort((a, b) => b.path.length - a.path.length)[0];
}

function mayImport(from: Layer, { name, isFile }: Target): boolean {
  if (!isFile) return from.imports.includes(name) || offersPackage(from.runtime, name);
  const to = layerOf(name)?.path ?? name;
  return to === from.path ||
    from.imports.some((row) => row.endsWith("*") ? to.startsWith(row.slice(0, -1)) : to === row);
}
