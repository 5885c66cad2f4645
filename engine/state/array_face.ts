// Makes an array or a list of the state pass for an ordinary array.
import { type Face, type Items, methods } from "./array_methods.ts";
import { expose } from "./view.ts";

/** Up to this length, a fixed array has a property for each item. */
const MAX_PROPERTIES = 256;

/** The index that a key spells, or -1. Most keys are told from one by their first character. */
function indexIn(key: string | symbol): number {
  if (typeof key !== "string" || !(key.charCodeAt(0) <= 57)) return -1;
  const index = +key;
  return index >>> 0 === index ? index : -1;
}

const traps: ProxyHandler<Face> = {
  get(target, key) {
    if (key === "length") return target.$view.extent;
    const index = indexIn(key);
    return index < 0 ? target[key as keyof Face] : target.$view.at(index);
  },
  set({ $view: view }, key, value) {
    const index = indexIn(key);
    if (index >= 0) view.put(index, value);
    else if (key !== "length") throw new TypeError(`${view.$name} has no [${String(key)}] to set.`);
    else if (value >>> 0 === value && value <= view.extent) {
      view.replace(value, view.extent - value, []);
    } else {
      throw new RangeError(
        `${view.$name} has ${view.extent} items, and cannot be cut to ${value}.`,
      );
    }
    return true;
  },
  has(target, key) {
    const index = indexIn(key);
    return index < 0 ? key in target : index < target.$view.extent;
  },
  ownKeys: ({ $view }) => [...Array.from(Array($view.extent).keys(), String), "length"],
  getOwnPropertyDescriptor({ $view: view }, key) {
    if (key === "length") return { value: view.extent, writable: true };
    const value = view.at(indexIn(key));
    if (value !== undefined) return { value, writable: true, enumerable: true, configurable: true };
  },
  getPrototypeOf: () => Array.prototype,
  defineProperty: () => false,
  deleteProperty: () => false,
  preventExtensions: () => false,
};

/** What lies behind every proxy, so that making one does not cost a property for each method. */
const behindProxies = /* @__PURE__ */ withMethods(/* @__PURE__ */ Object.create(Array.prototype));

function withMethods(target: object): object {
  for (const key of Reflect.ownKeys(methods)) {
    Object.defineProperty(target, key, { value: methods[key] });
  }
  return target;
}

/** The accessors of the first so many indices, which all short arrays share. */
const indices: PropertyDescriptor[] = [];

function accessorOf(index: number): PropertyDescriptor & ThisType<Face> {
  return {
    get() {
      return this.$view.at(index);
    },
    set(value) {
      this.$view.put(index, value);
    },
  };
}

/**
 * What an author holds of `view`. A short fixed array is a true one, which `structuredClone` takes.
 * A list cannot be, since a rollback changes its length unseen, and a long array would need a
 * property for each item: those are proxies.
 */
export function arrayFace(view: Items, isFixed: boolean): object {
  const face = Object.defineProperty([], "$view", { value: view, configurable: true });
  if (!isFixed || view.extent > MAX_PROPERTIES) {
    return new Proxy(Object.setPrototypeOf(face, behindProxies), traps);
  }
  withMethods(face);
  for (let i = 0; i < view.extent; i++) expose(face, { [i]: indices[i] ??= accessorOf(i) });
  return Object.freeze(face);
}
