import { fileURLToPath } from "node:url";
import ts from "typescript";

/** Every name under which a project can import Tickwire's main module. */
const TICKWIRE = /^(npm:|jsr:)?(@tickwire\/)?tickwire(@[^/]+)?$/;

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: true,
  // The rules have no use for the DOM, whose types take longer to read than all the rest.
  lib: ["lib.es2023.d.ts"],
  types: [],
};

/** The program whose roots are `paths`, unless its imports do not lead to the type `Fixed`. */
export function programOf(paths: readonly string[]): ts.Program | undefined {
  const host = ts.createCompilerHost(OPTIONS);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.resolveModuleNameLiterals = (names, from) =>
    names.map(({ text }) => {
      const resolved = ts.resolveModuleName(text, from, OPTIONS, host);
      const path = resolved.resolvedModule ? undefined : mappedPath(text);
      const file = path && ts.resolveModuleName(path, from, OPTIONS, host).resolvedModule;
      // The checker would look for that extension in `text`.
      return file ? { resolvedModule: { ...file, resolvedUsingTsExtension: false } } : resolved;
    });
  const program = ts.createProgram(paths, OPTIONS, host);
  const hasFixed = program.getSourceFiles()
    .some(({ fileName }) => /\/engine\/math\/fixed_type(\.d)?\.ts$/.test(fileName));
  return hasFixed ? program : undefined;
}

/** The file for what only Deno resolves: a URL, or a name in the import map. */
function mappedPath(specifier: string): string | undefined {
  if (specifier.startsWith(".")) return undefined;
  try {
    // A game that loaded at all imports this very copy.
    const url = import.meta.resolve(TICKWIRE.test(specifier) ? "../../../mod.ts" : specifier);
    return url.startsWith("file:") ? fileURLToPath(url) : undefined;
  } catch {
    return undefined;
  }
}
