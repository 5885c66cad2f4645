/** What to bundle: a module, given as text. Its imports must be URLs or packages. */
export interface BundleRequest {
  readonly source: string;
}

/** One minified script, or what stood in its way. */
export interface Bundle {
  /** Empty if there is a problem. */
  readonly script: string;
  /** The first error, with its file and line. */
  readonly problem: string | undefined;
  /** The URL of every module that was read. */
  readonly inputs: readonly string[];
}

/** Tickwire's modules are TypeScript in a checkout and JavaScript in a package, as this one is. */
export function ownModule(pathFromRoot: string): string {
  const extension = import.meta.url.endsWith(".ts") ? "ts" : "js";
  return new URL(`../../${pathFromRoot}.${extension}`, import.meta.url).href;
}

/** Whether a module is of Tickwire's library. None of those does anything by being imported. */
export function isOwnModule(url: string): boolean {
  const root = new URL(".", ownModule("mod")).href;
  return ["engine/", "net/", "ui/", "deps.", "mod.", "browser."].some((start) =>
    url.startsWith(root + start)
  );
}

/** Bundles on a thread that then ends, so that no tick waits and the memory comes back. */
export async function bundle(source: string): Promise<Bundle> {
  const worker = new Worker(new URL("./bundle_worker.ts", import.meta.url), { type: "module" });
  try {
    return await new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        resolve({ script: "", problem: event.message, inputs: [] });
      };
      worker.postMessage({ source } satisfies BundleRequest);
    });
  } finally {
    worker.terminate();
  }
}
