// Which globals and packages each kind of runtime offers.
import manifest from "../../package.json" with { type: "json" };
import type { Runtime } from "./table.ts";

/** Globals that reach nothing outside the program, with all their members. */
const PURE = new Set(
  `
  undefined NaN Infinity Object Array String Number Boolean BigInt Symbol RegExp JSON Reflect Proxy
  Map Set WeakMap WeakSet Promise Error RangeError TypeError SyntaxError AggregateError
  ArrayBuffer DataView Int8Array Uint8Array Int16Array Uint16Array Int32Array Uint32Array
  Float32Array Float64Array BigInt64Array BigUint64Array parseInt parseFloat isFinite isNaN
  TextEncoder TextDecoder atob btoa structuredClone encodeURIComponent decodeURIComponent
  AbortController
`.trim().split(/\s+/),
);

const ofMath = (members: string) => new Set(members.split(" ").map((name) => `Math.${name}`));
/** ECMAScript defines these to the bit. */
const EXACT_MATH = ofMath("abs ceil clz32 floor fround imul max min round sign sqrt trunc PI");
/** These may differ in the last bit, which a policy can bear and a world cannot. */
const APPROXIMATE_MATH = ofMath("atan2 cos exp hypot log log10 log2 pow sin");

const NOT_IN_BROWSERS = /^(((globalThis|self|window)\.)?Deno|process|Buffer|require)(\.|$)/;

/** Whether code for `runtime` may use a global, named as `Source.globals` names it. */
export function offersGlobal(runtime: Runtime, name: string): boolean {
  const isExact = PURE.has(name.split(".")[0]) || EXACT_MATH.has(name);
  if (runtime === "exact") return isExact;
  if (runtime === "core") return isExact || APPROXIMATE_MATH.has(name);
  return runtime !== "web" || !NOT_IN_BROWSERS.test(name);
}

/** Whether code for `runtime` may import a package or built-in module that its row does not name. */
export function offersPackage(runtime: Runtime, name: string): boolean {
  const isInstalled = name.startsWith("node:") || Object.hasOwn(manifest.dependencies, name);
  return runtime === "any" || (runtime === "deno" && isInstalled);
}
