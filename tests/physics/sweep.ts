// Tries one behaviour on many seeded cases. The suite takes the first few, and each *_check.ts
// takes the same sweeps much further.
import { assert } from "@std/assert";
import { Random } from "../../mod.ts";

/** How many times its quick number of cases a sweep tries. */
export const breadth = { times: Number(Deno.env.get("TICKWIRE_PHYSICS_BREADTH") ?? 1) };

export const RATES = [10, 15, 20, 24, 30, 45, 50, 60, 60, 90, 120];
export const EITHER = [false, true];

const short = (value) => Number(value.toPrecision(4));
/** An axis that is even between two numbers. */
export const between = (low, high) => (random) => short(low + (high - low) * random.float());
/** An axis that is even over the orders of magnitude between two numbers. */
export const scaled = (low, high) => (random) => short(low * (high / low) ** random.float());
export const seeds = (random) => random.int(0, 999_999);
/** Any direction, and often one along an axis, where ties have to be broken. */
export const directions = (random) =>
  random.int(0, 2) === 0 ? random.int(-1, 2) * Math.PI / 2 : between(-3.14, 3.14)(random);

/** One value of an axis, which is a list or a function of a `Random`. */
export function draw(random, axis) {
  return Array.isArray(axis) ? axis[random.int(0, axis.length - 1)] : axis(random);
}

class Unfit extends Error {}

/** Leaves out a case to which the behaviour does not apply. Another is drawn in its place. */
export function assume(condition) {
  if (!condition) throw new Unfit("it does not fit the sweep's assumptions");
}

/**
 * A test that runs `check` on `cases` draws from `over`. A failure prints its case, which can be
 * pasted into `always` to be tried first from then on.
 */
export function sweep(name, { cases, over, always = [] }, check) {
  Deno.test(name, () => {
    const random = new Random(1), wanted = always.length + Math.ceil(cases * breadth.times);
    const failures = [];
    for (let drawn = 0, tried = 0; tried < wanted; drawn++) {
      assert(drawn < 20 * wanted, "The assumptions leave too few cases.");
      const values = always[drawn] ??
        Object.fromEntries(Object.entries(over).map(([key, axis]) => [key, draw(random, axis)]));
      try {
        check(values);
      } catch (error) {
        if (error instanceof Unfit && drawn >= always.length) continue;
        failures.push(`${error.message}\n  ${JSON.stringify(values)}`);
      }
      tried++;
    }
    const report = [`${failures.length} of ${wanted} cases fail:`, ...failures.slice(0, 5)];
    assert(failures.length === 0, report.join("\n"));
  });
}

/** Adds the tests of some files in this folder, with `times` as many cases as the suite gives them. */
export async function widen(times, ...names) {
  breadth.times *= times;
  for (const name of names) await import(`./${name}_test.ts`);
}
