import type { Rules } from "../../engine/game/rules.ts";
import { moduleUrl } from "../../net/host/import_text.ts";
import { gameOf } from "../../net/host/load_game.ts";
import type { Mistake } from "../../ui/dev/status.ts";
import { Bundler, ownModule } from "../../ui/host/bundle.ts";
import { findEntry } from "../../ui/host/page_folder.ts";
import { pageSource } from "../../ui/host/page_source.ts";
import { rulesSource } from "../../ui/host/rules_source.ts";
import { mistakeIn, mistakeOf } from "./mistakes.ts";

/** Where a page finds Tickwire. It is bundled once, so an edit costs only the author's own code. */
export const LIBRARY_PATH = "/dev/tickwire.js";

const ENTRY_POINTS = ["mod", "browser"].map(ownModule);

/** A game's rules, loaded. */
export interface LoadedRules {
  readonly game: Rules;
  /** A module that any thread of this process can import them from. */
  readonly url: string;
  /** A digest of each file that they were made from, by its URL. */
  readonly digests: ReadonlyMap<string, string>;
}

/** What the author's files make, or the first mistake in them. */
export interface Compiled<T> {
  readonly made: T | undefined;
  readonly mistake: Mistake | undefined;
  /** The URLs of the files that it depends on. */
  readonly inputs: readonly string[];
}

/**
 * Turns a game's files, as they are now, into rules that this process can run and a page's script.
 * A process cannot load a file twice, so each version of the rules is a module of its own. None can
 * be unloaded, which costs about the size of the game's code for each edit.
 */
export class Compiler implements Disposable {
  readonly #gameUrl: string;
  readonly #bundler = new Bundler();
  #last: { readonly script: string; readonly rules: LoadedRules } | undefined;

  constructor(gameUrl: string) {
    this.#gameUrl = gameUrl;
  }

  /** The same object as before, if the files make the same module. */
  async rules(): Promise<Compiled<LoadedRules>> {
    const options = { readable: true, externalTickwire: true };
    const bundle = await this.#bundler.bundle(rulesSource(this.#gameUrl), options);
    const { script, inputs, digests } = bundle, mistake = mistakeIn(bundle);
    if (mistake) return { made: undefined, mistake, inputs };
    if (script !== this.#last?.script) {
      const url = moduleUrl(script);
      try {
        this.#last = { script, rules: { game: gameOf(await import(url)), url, digests } };
      } catch (error) {
        return { made: undefined, mistake: mistakeOf(error), inputs };
      }
    }
    return { made: this.#last.rules, mistake: undefined, inputs };
  }

  /** A module that imports Tickwire from {@linkcode LIBRARY_PATH}. */
  async page(): Promise<Compiled<string>> {
    const source = pageSource(this.#gameUrl, (await findEntry(this.#gameUrl))?.href);
    const bundle = await this.#bundler.bundle(source, { readable: true, externalTickwire: true });
    const mistake = mistakeIn(bundle), { inputs } = bundle;
    if (mistake) return { made: undefined, mistake, inputs };
    const made = ENTRY_POINTS.reduce(
      (script, url) => script.replaceAll(JSON.stringify(url), `"${LIBRARY_PATH}"`),
      bundle.script,
    );
    if (!/^import .*"file:/m.test(made)) return { made, mistake, inputs };
    // It reaches past the entry points, to files that the library's bundle does not export.
    return {
      made: (await this.#bundler.bundle(source, { readable: true })).script,
      mistake,
      inputs,
    };
  }

  [Symbol.dispose](): void {
    this.#bundler.close();
  }
}

/** The module for {@linkcode LIBRARY_PATH}: Tickwire's exports, and the overlay's. */
export function librarySource(): string {
  return [...ENTRY_POINTS, ownModule("ui/dev/overlay")]
    .map((url) => `export * from ${JSON.stringify(url)};`).join("\n");
}
