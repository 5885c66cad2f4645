// In a game of plain numbers a `Fixed` passes for a number everywhere, in the types too. So the
// helpers that make one are looked for in its text, which covers what no match reaches.
import type { AnyNode } from "acorn";
import { fixed } from "../../../engine/math/fixed.ts";
import * as fx from "../../../engine/math/fx.ts";
import * as vec from "../../../engine/math/vec.ts";
import { vector } from "../../../engine/math/vector.ts";
import type { Place } from "../place.ts";
import { SourceMap } from "./source_map.ts";
import { childrenOf, type Syntax } from "./syntax.ts";

const HELPERS: ReadonlyMap<string, unknown> = new Map(Object.entries({ fixed, fx, vec, vector }));

/** A place at which `module` takes from `specifier` something that has a helper's name. */
export interface FixedImport {
  readonly name: string;
  readonly module: string;
  readonly specifier: string;
  readonly place: Place;
}

/** Those in one module: named in an import or a re-export, or taken from a namespace. */
export function fixedImportsIn(module: string, syntax: Syntax): FixedImport[] {
  const found: FixedImport[] = [], namespaces = new Map<string, string>();
  let map: SourceMap | undefined;

  function note(node: AnyNode, specifier: string | undefined): void {
    if (specifier === undefined || node.type !== "Identifier" || !HELPERS.has(node.name)) return;
    const place = (map ??= new SourceMap(module, syntax)).placeOf(node.loc!.start);
    if (place) found.push({ name: node.name, module, specifier, place });
  }

  const sourceOf = (node?: AnyNode | null): string | undefined =>
    node?.type === "Identifier" ? namespaces.get(node.name) : undefined;

  function visit(node: AnyNode): void {
    if (node.type === "MemberExpression" && !node.computed) {
      note(node.property, sourceOf(node.object));
    } else if (node.type === "VariableDeclarator" && node.id.type === "ObjectPattern") {
      for (const part of node.id.properties) if ("key" in part) note(part.key, sourceOf(node.init));
    }
    childrenOf(node).forEach(visit);
  }

  for (const node of syntax.program.body) {
    if (!("specifiers" in node) || !node.source) continue;
    const specifier = String(node.source.value);
    for (const part of node.specifiers) {
      if (part.type === "ImportNamespaceSpecifier") namespaces.set(part.local.name, specifier);
      if (part.type === "ImportSpecifier") note(part.imported, specifier);
      if (part.type === "ExportSpecifier") note(part.local, specifier);
    }
  }
  if (namespaces.size > 0) visit(syntax.program);
  return found;
}

/** Whether what the loaded module at `url` exports as `name` is Tickwire's, and not a namesake. */
export async function isFixedHelper(name: string, url: string): Promise<boolean> {
  const exports = await import(url).catch(() => ({}));
  return exports[name] === HELPERS.get(name);
}
