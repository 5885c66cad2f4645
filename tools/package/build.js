// @ts-check
// Builds the npm package's `dist` folder, since Deno runs no TypeScript under node_modules. This is
// JavaScript because npm runs it at an install from git, on a machine that may have only Node.
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** The tasks of deno.json that are commands of `tickwire` too. */
const COMMANDS = ["init", "dev", "server", "bot", "sync-test", "replay", "map", "relay"];
/** Shipped whole: pages and their bundler are found by name at run time, and never imported. */
const FOLDERS = ["cli/npm", "games", "ui"];
/** What a build is bundled from, which is found by name too. */
const BUILD_ENTRY = "net/record/replayer.ts";
/** Shipped as they are: `init` copies them. */
const TEMPLATES = "games/tutorial";
/** What `npx tickwire` runs. */
const LAUNCHER = join("cli/npm/tickwire.js");
/** `@std` is not on npm, so the package holds the stand-in. */
const STAND_INS = { "@std/cli/parse-args": "tools/std/cli/parse_args.ts" };
/** An import, or the URL of a worker or a data file. */
const RELATIVE_FILE = /"(\.\.?\/[^"\s]*\.\w+)"/g;

/** @type {ts.CompilerOptions} */
const OPTIONS = {
  // Not the newest, which would leave `using` and its kin to engines that lack them.
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  strict: true,
};

/** @type {{ name: string, exports: Record<string, string>, tasks: Record<string, string> }} */
const config = JSON.parse(read("deno.json"));

/** Each entry point's source, by the name under which it is imported. */
export const entryPoints = Object.fromEntries(
  Object.entries(config.exports).map(([name, path]) => [`tickwire${name.slice(1)}`, join(path)]),
);

/** Each command's script and permissions, which are those of its task. */
export const commands = Object.fromEntries(
  COMMANDS.map((name) => {
    const words = config.tasks[name].split(" ");
    return [name, { flags: words.slice(2, -1), script: words[words.length - 1] }];
  }),
);

/** Writes the package's files into `folder`, in place of what is there. @param {string} folder */
export function build(folder) {
  const files = new Map([...scripts(), ...declarations()]);
  for (const path of filesIn(TEMPLATES)) files.set(path, read(path));
  files.set("cli/npm/commands.json", JSON.stringify(commands).replaceAll('.ts"', '.js"'));
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of files) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content, { mode: path === LAUNCHER ? 0o755 : 0o644 });
  }
}

/** Everything that an entry point, a command or a page can reach. */
function scripts() {
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map();
  const reached = new Set([
    ...Object.values(entryPoints),
    ...Object.values(commands).map(({ script }) => join(script)),
    join(BUILD_ENTRY),
    ...FOLDERS.flatMap(filesIn).filter((path) => dirname(path) !== join(TEMPLATES)),
  ]);
  for (const path of reached) {
    if (!path.endsWith(".ts")) {
      files.set(path, fs.readFileSync(join(ROOT, path)));
      continue;
    }
    // The declarations have the comments, and an example in one would look like an import here.
    const compilerOptions = { ...OPTIONS, removeComments: true, isolatedModules: true };
    let text = ts.transpileModule(read(path), { compilerOptions }).outputText;
    for (const [name, standIn] of Object.entries(STAND_INS)) {
      text = text.replace(name, `./${relative(dirname(path), standIn).replaceAll("\\", "/")}`);
    }
    for (const next of filesNamedIn(path, text)) reached.add(next);
    files.set(path.replace(/\.ts$/, ".js"), forNpm(text));
  }
  return files;
}

/** The declaration files that the entry points can reach, by path. */
export function declarations() {
  /** @type {Map<string, string>} */
  const files = new Map();
  const reached = new Set(Object.values(entryPoints));
  const program = ts.createProgram([...reached].map((path) => join(ROOT, path)), {
    ...OPTIONS,
    declaration: true,
    emitDeclarationOnly: true,
    types: [],
    // `deno check` does that, and knows Deno's own types.
    noCheck: true,
  });
  for (const path of reached) {
    if (!path.endsWith(".ts")) continue;
    const { emitSkipped } = program.emit(program.getSourceFile(join(ROOT, path)), (_, text) => {
      for (const next of filesNamedIn(path, text)) reached.add(next);
      files.set(path.replace(/\.ts$/, ".d.ts"), forNpm(text));
    });
    if (emitSkipped) throw new Error(`${path} has no declarations. Give its exports their types.`);
  }
  return files;
}

/** Names files, packages and commands as a user of the npm package has them. @param {string} text */
function forNpm(text) {
  return text
    .replace(RELATIVE_FILE, (literal) => literal.replace(/\.ts"$/, '.js"'))
    .replace(/"npm:(@?[^@"]+)@[^/"]+/g, '"$1')
    .replaceAll(`"${config.name}`, '"tickwire')
    .replace(new RegExp(`deno run (${COMMANDS.join("|")})\\b`, "g"), "npx tickwire $1");
}

/** @param {string} path @param {string} text */
function filesNamedIn(path, text) {
  return Array.from(text.matchAll(RELATIVE_FILE), ([, name]) => join(dirname(path), name))
    .filter((named) => fs.existsSync(join(ROOT, named)));
}

/** @param {string} folder */
function filesIn(folder) {
  return fs.readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)));
}

/** @param {string} path */
function read(path) {
  return fs.readFileSync(join(ROOT, path), "utf8");
}
