import { registerHooks } from "node:module";
import { comparePlaces, isTickwire, type Place } from "../place.ts";
import { isAgreedPower, POWER } from "../hazards.ts";
import { isWatching, spring } from "../traps.ts";
import { phrasesIn } from "./dictionary.ts";
import { type FunctionSite, instrument, PROBES, type Probes, type Sites } from "./instrument.ts";
import { parseModule } from "./syntax.ts";

const SCRIPT = /^file:[^?#]*\.m?[jt]sx?($|[?#])/;
/** Phrases that are kept, at most. */
const MAX_PHRASES = 500;

/** The game's own modules in this thread, and what has been seen of them. A thread has one. */
export class GameCode {
  /** Text in them that could be a command. */
  readonly phrases: Set<string> = new Set();
  /** The URLs of those that could not be parsed, and run as they are. */
  readonly unparsed: string[] = [];
  readonly #sites: Sites = { functions: [], powers: [] };
  readonly #entered = new Set<FunctionSite>();
  readonly #agreedPowers = new Set<Place>();

  /** Calls `load`, and instruments what it imports, but for Tickwire and other packages. */
  async instrumenting<T>(load: () => Promise<T>): Promise<T> {
    Object.defineProperty(globalThis, PROBES, { value: this.#probes() });
    const own = new Set<string>();
    const hooks = registerHooks({
      resolve(specifier, context, next) {
        const resolved = next(specifier, context), { url } = resolved, from = context.parentURL;
        // The game's first module may itself be in a package, as the samples are.
        const isOwn = own.size === 0 || own.has(from!) && packageOf(url) === packageOf(from!);
        if (isOwn && SCRIPT.test(url) && !isTickwire(url)) own.add(url);
        return resolved;
      },
      load: (url, context, next) => {
        const loaded = next(url, context);
        // For a module that does not compile there is no source, and Deno goes on to say why.
        if (!own.has(url) || context.importAttributes?.type || !loaded.source) return loaded;
        return { ...loaded, source: this.#rewrite(url, String(loaded.source)) };
      },
    });
    try {
      return await load();
    } finally {
      hooks.deregister();
    }
  }

  /** How many functions the modules have. */
  get functionCount(): number {
    return this.#sites.functions.length;
  }

  /** The functions that were never entered. */
  get neverRan(): FunctionSite[] {
    const missed = this.#sites.functions.filter((site) => !this.#entered.has(site));
    return missed.sort((a, b) => comparePlaces(a.place, b.place));
  }

  /** Each `**` that the rules gave only operands on which engines agree, but might give others. */
  get agreedPowers(): Place[] {
    return [...this.#agreedPowers].sort(comparePlaces);
  }

  #rewrite(url: string, text: string): string {
    try {
      const syntax = parseModule(text.replace(/^\ufeff/, ""));
      for (const phrase of phrasesIn(syntax.program)) {
        if (this.phrases.size < MAX_PHRASES) this.phrases.add(phrase);
      }
      return instrument(url, syntax, this.#sites);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.unparsed.push(url);
      return text;
    }
  }

  #probes(): Probes {
    const { functions, powers } = this.#sites, stack: unknown[] = [];
    return {
      enter: (id) => void this.#entered.add(functions[id]),
      power: (id, base, exponent) => {
        const value = base ** exponent, { place, isConstant } = powers[id];
        // The language defines a power of BigInts.
        if (typeof value === "bigint") return value;
        if (!isAgreedPower(Number(base), Number(exponent))) {
          return spring(POWER, [base, exponent], () => value, place) as number;
        }
        if (place && !isConstant && isWatching()) this.#agreedPowers.add(place);
        return value;
      },
      push: (value) => (stack.push(value), value),
      take: (depth) => stack.splice(-1 - depth, 1)[0],
    };
  }
}

/** The folder of the installed package that holds a module, if one does. */
function packageOf(url: string): string | undefined {
  return /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(url)?.[0];
}
