// Finds and reads modules for the bundler, which has no file system of its own.
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isOwnModule, ownModule } from "./bundle.ts";

const OWN_PACKAGE = /^(?:@tickwire\/)?tickwire(?:\/(browser|navigation))?$/;

/** The URL of what `importer` imports. Throws if that is a package that cannot be bundled. */
export function resolve(specifier: string, importer: string): string {
  if (/^\.{0,2}\//.test(specifier)) return complete(new URL(specifier, importer).href);
  if (/^(file|https?):/.test(specifier)) return complete(new URL(specifier).href);
  // The page must run the very copy of Tickwire that the server does.
  const own = OWN_PACKAGE.exec(specifier);
  if (own) return ownModule(own[1] ?? "mod");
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

/** A module's bytes. */
export async function read(url: string): Promise<Uint8Array<ArrayBuffer>> {
  if (url.startsWith("file:")) {
    return await Deno.readFile(new URL(url)).catch((error) => {
      const isMissing = error instanceof Deno.errors.NotFound;
      throw isMissing ? new Error(`There is no file ${fileURLToPath(url)}.`) : error;
    });
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return await response.bytes();
}

function attempt<V>(find: () => V): V | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}
