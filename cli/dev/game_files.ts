import { listPublicFiles } from "../../ui/host/page_folder.ts";
import { type Compiled, Compiler, type LoadedRules } from "./compiler.ts";
import { Watcher } from "./watcher.ts";

/** What a game's files make at one moment. */
export interface Edition {
  readonly rules: Compiled<LoadedRules>;
  readonly page: Compiled<string>;
  /** Whether any file that it is made of, or that its page fetches, was saved since the last one. */
  readonly wasSaved: boolean;
}

/** A game's files, as its author edits them. */
export class GameFiles implements Disposable {
  readonly #gameUrl: string;
  readonly #compiler: Compiler;
  readonly #watcher = new Watcher();
  /** The files that it is made of. A broken module hides its imports, so none is dropped then. */
  #files = new Set<string>();

  constructor(gameUrl: string) {
    this.#gameUrl = gameUrl;
    this.#compiler = new Compiler(gameUrl);
    this.#watcher.watch([gameUrl]);
  }

  /** What the files make now; `undefined` if none has changed since the last call. */
  async next(): Promise<Edition | undefined> {
    const changes = await this.#watcher.changes(), compiler = this.#compiler;
    if (changes.length === 0) return undefined;
    const rules = await compiler.rules(), page = await compiler.page();
    const assets = Array.from(
      (await listPublicFiles(this.#gameUrl)).values(),
      ({ url }) => url.href,
    );
    const wasSaved = changes.some(({ url, isNew }) => !isNew && this.#files.has(url));
    const kept = rules.made && page.made ? [] : this.#files;
    this.#files = new Set(
      [this.#gameUrl, ...kept, ...rules.inputs, ...page.inputs, ...assets].filter(isAuthors),
    );
    // A folder changes when a file appears in it: a page, an image, or one that an import lacked.
    const folders = [...this.#files, new URL("page/.", this.#gameUrl).href]
      .map((url) => new URL(".", url).href);
    this.#watcher.watch(new Set([...this.#files, ...folders]));
    return { rules, page, wasSaved };
  }

  [Symbol.dispose](): void {
    this.#compiler[Symbol.dispose]();
  }
}

function isAuthors(url: string): boolean {
  return url.startsWith("file:") && !url.includes("/node_modules/");
}
