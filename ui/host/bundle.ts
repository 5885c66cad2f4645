/** How to bundle. By default the script is minified, and holds all that it imports. */
export interface BundleOptions {
  /** Does not minify, and adds an inline source map whose sources are the modules' URLs. */
  readonly readable?: boolean;
  /** Keeps the names of functions and classes, for stack traces, at some cost in bytes. */
  readonly keepNames?: boolean;
  /** Leaves Tickwire's own modules out, as imports of this copy's files. */
  readonly externalTickwire?: boolean;
  /**
   * Leads imports of Tickwire to release 1's engine. For a `page` that is bundled too. For this
   * `process` it stays outside, as do packages, and each module keeps its `import.meta.url`.
   */
  readonly release1?: "page" | "process";
  /** Global names, each with the JavaScript that takes its place. */
  readonly define?: Readonly<Record<string, string>>;
  /** JavaScript to put first. Unlike a new `define`, a new banner keeps the bundler's caches. */
  readonly banner?: string;
}

/** What to bundle: a module, given as text. Its imports must be URLs or packages. */
export interface BundleRequest extends BundleOptions {
  readonly source: string;
}

/** A mistake in the sources. */
export interface BundleError {
  readonly text: string;
  /** `file` is a path, or else a URL. Lines and columns count from 1. */
  readonly place?: { file: string; line: number; column: number; lineText: string };
}

/** One script, or what stood in its way. */
export interface Bundle {
  /** Empty if there is a problem. */
  readonly script: string;
  /** The first error, as `file:line:column: text`. */
  readonly problem: string | undefined;
  readonly errors: readonly BundleError[];
  /** The URL of every module that was read, or looked for in vain. */
  readonly inputs: readonly string[];
  /** The URLs that each of those imports. */
  readonly imports: ReadonlyMap<string, readonly string[]>;
  /** The SHA-256 of each that was read. */
  readonly digests: ReadonlyMap<string, string>;
}

const CLOSED = "The bundler was closed.";

/** Tickwire's modules are TypeScript in a checkout and JavaScript in a package, as this one is. */
export function ownModule(pathFromRoot: string): string {
  const extension = import.meta.url.endsWith(".ts") ? "ts" : "js";
  return new URL(`../../${pathFromRoot}.${extension}`, import.meta.url).href;
}

/** Whether a module is of Tickwire's library. None of those does anything by being imported. */
export function isOwnModule(url: string): boolean {
  const root = new URL(".", ownModule("mod")).href;
  return ["engine/", "net/", "ui/", "deps.", "mod.", "browser.", "navigation."].some((start) =>
    url.startsWith(root + start)
  );
}

/**
 * Bundles on a thread of its own, so that no tick waits. The thread starts with the first bundle,
 * and stays until `close`: later bundles parse only what has changed.
 */
export class Bundler implements Disposable {
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #settle: ((bundle: Bundle) => void) | undefined;
  #isClosed = false;

  /** Never rejects: what goes wrong is the bundle's `problem`. Calls take turns. */
  bundle(source: string, options: BundleOptions = {}): Promise<Bundle> {
    const made = this.#last.then(() => this.#run({ ...options, source }));
    this.#last = made;
    return made;
  }

  /** Ends the thread, and gives its memory back. Bundles that are not done get a `problem`. */
  close(): void {
    this.#isClosed = true;
    this.#abandon(CLOSED);
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #run(request: BundleRequest): Promise<Bundle> {
    return new Promise((resolve) => {
      this.#settle = resolve;
      if (this.#isClosed) return this.#abandon(CLOSED);
      (this.#worker ??= this.#startWorker()).postMessage(request);
    });
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("./bundle_worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#settle?.(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#abandon(event.message);
    };
    return worker;
  }

  #abandon(text: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    const nothing = { inputs: [], imports: new Map(), digests: new Map() };
    this.#settle?.({ script: "", problem: text, errors: [{ text }], ...nothing });
  }
}

/** One bundle, on a thread that then ends. */
export async function bundle(source: string, options?: BundleOptions): Promise<Bundle> {
  using bundler = new Bundler();
  return await bundler.bundle(source, options);
}
