// esbuild as WebAssembly: unlike its native build it needs no permission to run a program, and it
// works inside a compiled binary.
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild-wasm/esm/browser.js";
import {
  type Bundle,
  type BundleError,
  type BundleOptions,
  type BundleRequest,
  isOwnModule,
} from "./bundle.ts";
import { OLDEST_BROWSERS } from "../page/old_browser.ts";
import { read, resolve } from "./modules.ts";
import { loadPinned } from "./release_1/pinned.ts";
import { redirect, redirectedSource, SCHEME } from "./release_1/redirect.ts";
import { sha256 } from "./resource.ts";

const LOADERS: Readonly<Record<string, esbuild.Loader>> = { ts: "ts", mts: "ts", json: "json" };
/** Newer syntax, in a game's code too, is rewritten for these. */
const TARGET = ["es2022", ...Object.entries(OLDEST_BROWSERS).map((it) => it.join(""))];
/** The name of the module that is given as text. */
const ENTRY = "entry";
/** esbuild starts the name of each module with the namespace that the plugin gave it. */
const NAMESPACE = /^url:/;
/** A context holds the syntax tree of each of its modules, for one set of options. */
const MAX_CONTEXTS = 4;

const contexts = new Map<string, esbuild.BuildContext>();
let started: Promise<void> | undefined;
/** The bundle that is being made. There is one at a time. */
let job: { source: string; imports: Map<string, string[]>; digests: Map<string, string> };

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
port.onmessage = async ({ data }) => port.postMessage(await build(data));

async function build({ source, banner, ...options }: BundleRequest): Promise<Bundle> {
  const { imports, digests } = job = { source, imports: new Map(), digests: new Map() };
  let script = "", errors: BundleError[] = [];
  try {
    await (started ??= start());
    const { outputFiles } = await (await contextFor(options)).rebuild();
    script = assemble(outputFiles!, banner === undefined ? "" : `${banner}\n`);
  } catch (error) {
    const { errors: found, message } = error as esbuild.BuildFailure;
    errors = found?.length ? found.map(describe) : [{ text: message }];
  }
  const [{ place, text } = { text: undefined }] = errors;
  const problem = place ? `${place.file}:${place.line}:${place.column}: ${text}` : text;
  return { script, problem, errors, inputs: [...imports.keys()], imports, digests };
}

async function start(): Promise<void> {
  const wasm = await read(import.meta.resolve("esbuild-wasm/esbuild.wasm"));
  await esbuild.initialize({ wasmModule: await WebAssembly.compile(wasm), worker: false });
}

async function contextFor(options: BundleOptions): Promise<esbuild.BuildContext> {
  const key = JSON.stringify(options);
  const context = contexts.get(key) ?? await esbuild.context({
    entryPoints: [ENTRY],
    outfile: "/bundle.js",
    plugins: [{ name: "modules", setup: (hooks) => findModules(hooks, options) }],
    bundle: true,
    minify: !options.readable,
    sourcemap: options.readable ? "external" : false,
    keepNames: options.keepNames ?? false,
    define: options.define ?? {},
    format: "esm",
    target: TARGET,
    write: false,
    logLevel: "silent",
  });
  contexts.delete(key);
  contexts.set(key, context);
  if (contexts.size > MAX_CONTEXTS) {
    const [[oldestKey, oldest]] = contexts;
    contexts.delete(oldestKey);
    await oldest.dispose();
  }
  return context;
}

async function findModules(hooks: esbuild.PluginBuild, options: BundleOptions): Promise<void> {
  const pinned = options.release1 && await loadPinned(), isRun = options.release1 === "process";
  hooks.onResolve({ filter: /^/ }, ({ path, importer, kind }) => {
    if (kind === "entry-point" || path.startsWith(SCHEME)) return { path, namespace: "url" };
    let url;
    try {
      url = pinned ? redirect(path, importer, pinned) : resolve(path, importer);
    } catch (error) {
      if (isRun) return { path, external: true };
      throw error;
    }
    const isOwn = isOwnModule(url);
    if (isOwn && (options.externalTickwire || isRun)) return { path: url, external: true };
    job.imports.get(importer)?.push(url);
    return { path: url, namespace: "url", sideEffects: !isOwn };
  });
  hooks.onLoad({ filter: /^/ }, async ({ path }) => {
    if (path === ENTRY) return { contents: job.source };
    if (pinned && path.startsWith(SCHEME)) return { contents: redirectedSource(path, pinned) };
    job.imports.set(path, []);
    const bytes = await read(path), loader = LOADERS[path.split(".").pop()!] ?? "js";
    job.digests.set(path, await sha256(bytes));
    if (!isRun || loader === "json") return { contents: bytes, loader };
    const text = new TextDecoder().decode(bytes);
    return { contents: text.replace(/\bimport\.meta\.url\b/g, () => JSON.stringify(path)), loader };
  });
}

/** The banner, the script, and any source map, with its sources named as a debugger would. */
function assemble(files: readonly esbuild.OutputFile[], banner: string): string {
  const textOf = (ending: string) => files.find(({ path }) => path.endsWith(ending))?.text;
  const script = banner + textOf(".js"), mapText = textOf(".js.map");
  if (mapText === undefined) return script;
  const map: { sources: string[]; mappings: string } = JSON.parse(mapText);
  map.sources = map.sources.map((name) => name.replace(NAMESPACE, ""));
  map.mappings = ";".repeat(banner.split("\n").length - 1) + map.mappings;
  const encoded = Buffer.from(JSON.stringify(map)).toString("base64");
  // In two parts, or a tool would take this line for this file's own map.
  return `${script}//# source` + `MappingURL=data:application/json;base64,${encoded}\n`;
}

function describe({ text, location }: esbuild.Message): BundleError {
  const url = location?.file.replace(NAMESPACE, "");
  if (!location || !url || url === ENTRY) return { text };
  const { line, lineText } = location, file = url.startsWith("file:") ? fileURLToPath(url) : url;
  // esbuild counts bytes, and an editor characters.
  const column = Buffer.from(lineText).subarray(0, location.column).toString().length + 1;
  return { text, place: { file, line, column, lineText } };
}
