import { registerHooks } from "node:module";
import { VIEW_MEMBERS } from "../../../engine/views/spec.ts";
import { isAgreedPower, POWER } from "../hazards.ts";
import { comparePlaces, isTickwire, type Place } from "../place.ts";
import { isWatching, spring } from "../traps.ts";
import { phrasesIn } from "./dictionary.ts";
import { type FixedImport, fixedImportsIn, isFixedHelper } from "./fixed_imports.ts";
import { instrument, PROBES } from "./instrument.ts";
import type { FunctionSite, PowerSite, Probes, Sites } from "./instrument.ts";
import { parseModule } from "./syntax.ts";

const SCRIPT = /^file:[^?#]*\.m?[jt]sx?($|[?#])/;
const OUTSIDE_RULES = ["bot", "checkInput", "predictInput", "result", "settings", ...VIEW_MEMBERS];
/** Phrases that are kept, at most. */
const MAX_PHRASES = 500;

/** The game's own modules in this thread, and what has been seen of them. A thread has one. */
export class GameCode {
  /** Text in them that could be a command. */
  readonly phrases: Set<string> = new Set();
  /** The URLs of those that could not be parsed, and run as they are. */
  readonly unparsed: string[] = [];
  /** The URLs of them all. */
  readonly modules: Set<string> = new Set();
  readonly #fixedImports: FixedImport[] = [];
  /** The URL for each specifier in them, by the module's URL and the specifier. */
  readonly #resolved = new Map<string, string>();
  readonly #sites: Sites = { functions: [], powers: [] };
  /** For each function that has run, whether the rules ever ran it. */
  readonly #entered = new Map<FunctionSite, boolean>();
  /** For each `**` that has run, whether the rules ever gave it numbers. */
  readonly #computed = new Map<PowerSite, boolean>();

  /** Calls `load`, and instruments what it imports, but for Tickwire and other packages. */
  async instrumenting<T>(load: () => Promise<T>): Promise<T> {
    Object.defineProperty(globalThis, PROBES, { value: this.#probes() });
    const own = this.modules;
    const hooks = registerHooks({
      resolve: (specifier, context, next) => {
        const resolved = next(specifier, context), { url } = resolved, from = context.parentURL;
        // The game's first module may itself be in a package, as the samples are.
        const isOwn = own.size === 0 || own.has(from!) && packageOf(url) === packageOf(from!);
        if (isOwn && SCRIPT.test(url) && !isTickwire(url)) own.add(url);
        if (own.has(from!)) this.#resolved.set(`${from} ${specifier}`, url);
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

  /**
   * The named functions that ran, but never within the rules, and that the rules could call. One
   * that is written inside another, or that Tickwire itself calls, is left out.
   */
  get ranOutsideRules(): FunctionSite[] {
    return this.#sites.functions
      .filter((site) => this.#entered.get(site) === false && !site.outer)
      .filter(({ name }) => /^[\w$]+$/.test(name) && !OUTSIDE_RULES.includes(name))
      .sort((a, b) => comparePlaces(a.place, b.place));
  }

  /**
   * Each `**` in the rules that is not known to be sound: it had only operands on which engines
   * agree but might have others, or it was not reached.
   */
  get doubtfulPowers(): Place[] {
    const isInRules = (site?: FunctionSite): boolean =>
      site !== undefined && (this.#entered.get(site) ?? isInRules(site.outer));
    return this.#sites.powers
      .filter((site) => !site.isSound && (this.#computed.get(site) ?? isInRules(site.outer)))
      .flatMap(({ place }) => place ?? [])
      .sort(comparePlaces);
  }

  /** Where they take `fx`, `vec`, `fixed` or `vector` from Tickwire, by whatever way. */
  async fixedHelpers(): Promise<FixedImport[]> {
    const found: FixedImport[] = [];
    for (const it of this.#fixedImports) {
      const source = this.#resolved.get(`${it.module} ${it.specifier}`);
      if (source && await isFixedHelper(it.name, source)) found.push(it);
    }
    return found.sort((a, b) => comparePlaces(a.place, b.place));
  }

  #rewrite(url: string, text: string): string {
    try {
      const syntax = parseModule(text.replace(/^\ufeff/, ""));
      for (const phrase of phrasesIn(syntax.program)) {
        if (this.phrases.size < MAX_PHRASES) this.phrases.add(phrase);
      }
      this.#fixedImports.push(...fixedImportsIn(url, syntax));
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
      enter: (id) => note(this.#entered, functions[id], isWatching()),
      power: (id, base, exponent) => {
        // The language defines a power of BigInts.
        const site = powers[id], value = base ** exponent, isNumber = typeof value === "number";
        note(this.#computed, site, isNumber && isWatching());
        if (!isNumber || isAgreedPower(Number(base), Number(exponent))) return value;
        return spring(POWER, [base, exponent], () => value, site.place) as number;
      },
      push: (value) => (stack.push(value), value),
      take: (depth) => stack.splice(-1 - depth, 1)[0],
    };
  }
}

function note<S>(seen: Map<S, boolean>, site: S, isByRules: boolean): void {
  if (!seen.get(site)) seen.set(site, isByRules);
}

/** The folder of the package that holds a module, in node_modules or in Deno's cache. */
function packageOf(url: string): string | undefined {
  return /^.*\/(node_modules\/(@[^/]+\/)?[^/]+|npm\/.+\/\d+\.\d+\.\d+[^/]*)\//.exec(url)?.[0];
}
