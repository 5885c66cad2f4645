// A copy of the engine that hands over all that its physics and navigation keep at their top level, so
// that a test can reach scratch that no module exports, without a list that could fall behind.
import { registerHooks } from "node:module";
import { parse } from "acorn";

const ROOT = new URL("../../", import.meta.url).href;
/** Ends the URL of each module of the copy. */
const MARK = "?exposed";
/** The modules whose scratch is looked for. */
const EXPOSED = /^engine\/((?:physics|navigation)\/.*\.ts)/;

/**
 * A `{ name, get, set }` for each variable, function and class of the exposed modules. `name` is as
 * in "physics/solver/mass.ts hull", and a `const` or a class has no `set`.
 */
export const bindings = [];

/** Loads modules by their paths from the project's root, and gives all their exports. */
export async function loadExposed(...paths) {
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      const isCopied = context.parentURL?.endsWith(MARK) && found.url.startsWith(ROOT) &&
        found.url !== import.meta.url;
      return isCopied ? { ...found, url: found.url + MARK } : found;
    },
    load(url, context, next) {
      const loaded = next(url, context), module = url.slice(ROOT.length).match(EXPOSED)?.[1];
      return module ? { ...loaded, source: expose(module, String(loaded.source)) } : loaded;
    },
  });
  try {
    const exports = {};
    for (const path of paths) Object.assign(exports, await import(ROOT + path + MARK));
    return exports;
  } finally {
    hooks.deregister();
  }
}

/** A module's JavaScript, with its private fields made public and its bindings handed over. */
function expose(module, code) {
  const tokens = [], characters = code.split("");
  const { body } = parse(code, { ecmaVersion: "latest", sourceType: "module", onToken: tokens });
  for (const { type, start } of tokens) if (type.label === "privateId") characters[start] = "$";
  const lines = [characters.join(""), `import { bindings as $all } from "${import.meta.url}";`];
  for (const node of body.map((node) => node.declaration ?? node)) {
    const canBeSet = node.kind === "let" || node.type === "FunctionDeclaration";
    for (const name of (node.declarations ?? [node]).flatMap(({ id }) => id ? namesIn(id) : [])) {
      const set = canBeSet ? `($value) => ${name} = $value` : "undefined";
      lines.push(`$all.push({ name: "${module} ${name}", get: () => ${name}, set: ${set} });`);
    }
  }
  return lines.join("\n");
}

function namesIn(pattern) {
  if (pattern.type === "Identifier") return [pattern.name];
  const parts = pattern.properties ?? pattern.elements ??
    [pattern.value ?? pattern.left ?? pattern.argument];
  return parts.filter(Boolean).flatMap(namesIn);
}
