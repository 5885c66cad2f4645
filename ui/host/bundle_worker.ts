// esbuild as WebAssembly: unlike its native build it needs no permission to run a program, and it
// works inside a compiled binary. It has no file system, so its modules are found and read here.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as esbuild from "esbuild-wasm/esm/browser.js";
import { type Bundle, type BundleRequest, isOwnModule, ownModule } from "./bundle.ts";

const OWN_PACKAGE = /^(?:@tickwire\/)?tickwire(\/browser)?$/;
const LOADERS: Readonly<Record<string, esbuild.Loader>> = { ts: "ts", mts: "ts", json: "json" };

const port = self as unknown as Pick<Worker, "onmessage" | "postMessage">;
port.onmessage = async ({ data }) => port.postMessage(await build(data));

async function build({ source }: BundleRequest): Promise<Bundle> {
  const inputs: string[] = [];
  const setup = (hooks: esbuild.PluginBuild): void => {
    hooks.onResolve({ filter: /^/ }, ({ path, importer }) => {
      const url = resolve(path, importer);
      return { path: url, namespace: "url", sideEffects: !isOwnModule(url) };
    });
    hooks.onLoad({ filter: /^/ }, async ({ path }) => {
      inputs.push(path);
      return { contents: await read(path), loader: LOADERS[path.split(".").pop()!] ?? "js" };
    });
  };
  try {
    const wasm = await read(import.meta.resolve("esbuild-wasm/esbuild.wasm"));
    await esbuild.initialize({ wasmModule: await WebAssembly.compile(wasm), worker: false });
    const { outputFiles } = await esbuild.build({
      stdin: { contents: source },
      plugins: [{ name: "modules", setup }],
      bundle: true,
      minify: true,
      format: "esm",
      target: "es2022",
      write: false,
      logLevel: "silent",
    });
    return { script: outputFiles[0].text, problem: undefined, inputs };
  } catch (error) {
    return { script: "", problem: describe(error as esbuild.BuildFailure), inputs };
  }
}

function resolve(specifier: string, importer: string): string {
  if (/^\.\.?\//.test(specifier)) return complete(new URL(specifier, importer).href);
  // The page must run the very copy of Tickwire that the server does.
  const own = OWN_PACKAGE.exec(specifier);
  if (own) return ownModule(own[1] ? "browser" : "mod");
  // Deno gives no file, only `npm:`, for a package that this process has not loaded.
  const mapped = attempt(() => import.meta.resolve(specifier));
  if (mapped && /^(file|https?):/.test(mapped)) return mapped;
  const installed = attempt(() => createRequire(importer).resolve(specifier));
  if (installed && isAbsolute(installed)) return pathToFileURL(installed).href;
  throw new Error(`"${specifier}" is not installed, or is not for a browser.`);
}

/** Other bundlers let an import leave its extension out, or call a `.ts` file `.js`. */
function complete(url: string): string {
  if (!url.startsWith("file:") || isOwnModule(url)) return url;
  const endings = [".ts", ".js", "/index.ts", "/index.js"];
  const spellings = [url, url.replace(/\.js$/, ".ts"), ...endings.map((it) => url + it)];
  return spellings.find((it) => attempt(() => Deno.statSync(new URL(it)).isFile)) ?? url;
}

async function read(url: string): Promise<Uint8Array<ArrayBuffer>> {
  if (url.startsWith("file:")) return await Deno.readFile(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return await response.bytes();
}

function describe({ errors, message }: esbuild.BuildFailure): string {
  const { text = message, location } = errors?.[0] ?? {};
  const url = location?.file.replace(/^url:/, "");
  const file = url?.startsWith("file:") ? fileURLToPath(url) : url;
  return location ? `${file}:${location.line}:${location.column + 1}: ${text}` : text;
}

function attempt<V>(find: () => V): V | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}
