import type { Log } from "../../net/lobby/log.ts";
import { listPublicFiles } from "../../ui/host/page_folder.ts";
import { type Compiled, Compiler, type LoadedRules } from "./compiler.ts";
import { MapFiles } from "./map_files.ts";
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
  readonly #maps: MapFiles;
  readonly #watcher = new Watcher();
  /** The files that it is made of. A broken module hides its imports, so none is dropped then. */
  #files = new Set<string>();

  constructor(gameUrl: string, log: Log) {
    this.#maps = new MapFiles(log);
    this.#gameUrl = gameUrl;
    this.#compiler = new Compiler(gameUrl);
    this.#watcher.watch([gameUrl]);
  }

  /** What the files make now; `undefined` if none has changed since the last call. */
  async next(): Promise<Edition | undefined> {
    const hasNewMaps = await this.#maps.update(), changes = await this.#watcher.changes();
    if (changes.length === 0 && !hasNewMaps) return undefined;
    const wasSaved = hasNewMaps || changes.some(({ url, isNew }) => !isNew && this.#files.has(url));
    let made = await this.#compile();
    // Only now is it known which maps the game has, and one may have been saved while nothing ran.
    if (await this.#maps.update()) made = await this.#compile();
    const { mistake } = this.#maps;
    const rules = mistake ? { ...made.rules, made: undefined, mistake } : made.rules;
    if (rules.made) this.#maps.checkData(rules.made.game.data, rules.inputs);
    return { rules, page: made.page, wasSaved };
  }

  async #compile(): Promise<Omit<Edition, "wasSaved">> {
    const rules = await this.#compiler.rules(), page = await this.#compiler.page();
    const assets = Array.from(
      (await listPublicFiles(this.#gameUrl)).values(),
      ({ url }) => url.href,
    );
    const kept = rules.made && page.made ? [] : this.#files;
    this.#files = new Set(
      [this.#gameUrl, ...kept, ...rules.inputs, ...page.inputs, ...assets].filter(isAuthors),
    );
    // A folder changes when a file appears in it: a page, an image, or one that an import lacked.
    const folders = [...this.#files, new URL("page/.", this.#gameUrl).href]
      .map((url) => new URL(".", url).href);
    this.#watcher.watch(new Set([...this.#files, ...folders]));
    await this.#maps.follow(this.#files);
    return { rules, page };
  }

  [Symbol.dispose](): void {
    this.#compiler[Symbol.dispose]();
  }
}

function isAuthors(url: string): boolean {
  return url.startsWith("file:") && !url.includes("/node_modules/");
}
