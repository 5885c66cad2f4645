// Finds an engine's scratch, and fills it with garbage before every call that a game can make.
import { assert } from "@std/assert";

/** Of a larger array, the small worlds of a test use only the start. */
const MOST_ENTRIES = 4096;
/** What goes into a double and into an integer, in turn. */
const GARBAGE = [[NaN, -1], [1e300, 0x3fffffff], [-0.3, 1], [0, 0], [-7e9, -70_000], [4e4, 40]];

export class Scribbler {
  /** The calls that have been watched but never made. */
  unused = new Set();
  /** For each piece of scratch, by name, what spoils it. */
  #spoilers = new Map();
  #active = [];
  #transcript = [];
  #constants = [];
  #seen = new Set();
  #turn = 0;
  #inCall = false;
  /** Is called before each call, as a part of it. */
  beforeEach;

  /** Takes everything to be scratch, unless its name is in capitals. */
  constructor(bindings) {
    const isConstant = ({ name }) => / [A-Z][A-Z\d_]*$/.test(name);
    for (const { name, get } of bindings.filter(isConstant)) {
      this.#constants.push({ name, get, was: JSON.stringify(get()) });
      this.#spare(get());
    }
    for (const { name, get, set } of bindings.filter((binding) => !isConstant(binding))) {
      this.#find(name, get, set);
    }
  }

  /** The name of every piece of scratch. */
  get scratch() {
    return [...this.#spoilers.keys()];
  }

  /**
   * Runs a script with garbage in the named scratch before each call, and gives a transcript: each
   * call, with what it gave and what became of its arguments.
   */
  play(script, names) {
    // Else scratch that is taken to keep its first value would be just as wrong in every run.
    for (const spoil of this.#spoilers.values()) spoil(undefined);
    this.#active = names.map((name) => this.#spoilers.get(name));
    this.#transcript = [];
    try {
      script();
    } catch (error) {
      if (names.length === 0) throw error;
      this.#transcript.push(error.stack);
    }
    this.#active = [];
    return this.#transcript;
  }

  /** A function that does what `call` does, after garbage, and for the transcript. */
  watch(name, call) {
    const enter = (self, args) => {
      if (this.#inCall) return call.apply(self, args);
      this.#scribble();
      this.unused.delete(name);
      this.#inCall = true;
      try {
        this.beforeEach?.(name);
        const result = call.apply(self, args);
        this.#transcript.push(`${name} ${JSON.stringify([result, args], plain)}`);
        return result;
      } finally {
        this.#inCall = false;
      }
    };
    this.unused.add(name);
    return function (...args) {
      return enter(this, args);
    };
  }

  /** Watches each method and getter of an object's class, and of the classes that it extends. */
  watchClassOf(object) {
    const prototype = Object.getPrototypeOf(object);
    if (prototype === Object.prototype) return;
    for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (key === "constructor" || key.startsWith("$")) continue;
      const kind = member.get ? "get" : "value", name = `${prototype.constructor.name}.${key}`;
      Object.defineProperty(prototype, key, { [kind]: this.watch(name, member[kind]) });
    }
    this.watchClassOf(prototype);
  }

  /** What was spared as a constant must be one. */
  assertConstantsKept() {
    for (const { name, get, was } of this.#constants) {
      assert(JSON.stringify(get()) === was, `${name} is taken for a constant, but has changed`);
    }
  }

  #spare(value) {
    if (Object(value) !== value || this.#seen.has(value)) return;
    this.#seen.add(value);
    if (!ArrayBuffer.isView(value)) Object.values(value).forEach((part) => this.#spare(part));
  }

  #find(name, get, set) {
    const first = get();
    if (set && typeof first !== "function") this.#spoilers.set(name, slotSpoiler(first, get, set));
    if (Object(first) !== first || this.#seen.has(first)) return;
    this.#seen.add(first);
    if (ArrayBuffer.isView(first)) {
      return this.#spoilers.set(`${name}[]`, arraySpoiler(first));
    }
    assert(!(first instanceof Map || first instanceof Set), `${name} cannot be scribbled on`);
    for (const [key, { writable }] of Object.entries(Object.getOwnPropertyDescriptors(first))) {
      if (!writable || key === "prototype" || key === "length" && Array.isArray(first)) continue;
      this.#find(`${name}.${key}`, () => first[key], (value) => first[key] = value);
    }
  }

  #scribble() {
    // Not a plain cycle, or calls that come in a cycle would each meet only some of the garbage.
    const garbage = GARBAGE[(Math.imul(++this.#turn, 0x9e3779b1) >>> 16) % GARBAGE.length];
    for (const spoil of this.#active) spoil(garbage);
  }
}

// A spoiler that is given no garbage puts back what was there when the engine loaded.

function slotSpoiler(first, get, set) {
  if (typeof first === "number") return (garbage) => set(garbage ? garbage[0] : first);
  if (typeof first === "boolean") return (garbage) => set(garbage ? garbage[1] > 0 : first);
  // It may have been left pointing into a world, which is not scratch: it is made to forget.
  return () => get() === first || set(first);
}

function arraySpoiler(array) {
  const start = array.subarray(0, MOST_ENTRIES), first = start.slice();
  const kind = array instanceof Float64Array || array instanceof Float32Array ? 0 : 1;
  return (garbage) => garbage ? start.fill(garbage[kind]) : start.set(first);
}

/** Leaves worlds and snapshots out of a transcript: their hashes are in it. */
function plain(_key, value) {
  return value?.words || value?.bodies?.create ? undefined : value;
}
