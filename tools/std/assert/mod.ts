/**
 * An offline stand-in for the functions of `@std/assert` that the tests use.
 *
 * @module
 */
import node from "node:assert/strict";

type ErrorClass<E extends Error> = abstract new (...args: never[]) => E;

/** Fails unless `value` is truthy. */
export function assert(value: unknown, message = "Expected a truthy value."): asserts value {
  if (!value) node.fail(message);
}

/** Fails unless the two are deeply equal. */
export function assertEquals<T>(actual: T, expected: T, message?: string): void {
  node.deepEqual(actual, expected, ...(message === undefined ? [] : [message]));
}

/** Fails if the two are deeply equal. */
export function assertNotEquals<T>(actual: T, expected: T, message?: string): void {
  node.notDeepEqual(actual, expected, ...(message === undefined ? [] : [message]));
}

/** Fails unless the two are at most `tolerance` apart. */
export function assertAlmostEquals(
  actual: number,
  expected: number,
  tolerance: number = Math.abs(expected * 1e-7),
  message = "",
): void {
  const close = Math.abs(actual - expected) <= tolerance;
  assert(close, `Expected ${actual} to be within ${tolerance} of ${expected}. ${message}`);
}

/** Fails unless `actual > expected`. */
export function assertGreater<T>(actual: T, expected: T, message = ""): void {
  assert(actual > expected, `Expected ${actual} > ${expected}. ${message}`);
}

/** Fails unless `actual >= expected`. */
export function assertGreaterOrEqual<T>(actual: T, expected: T, message = ""): void {
  assert(actual >= expected, `Expected ${actual} >= ${expected}. ${message}`);
}

/** Fails unless `actual < expected`. */
export function assertLess<T>(actual: T, expected: T, message = ""): void {
  assert(actual < expected, `Expected ${actual} < ${expected}. ${message}`);
}

/** Fails unless `actual <= expected`. */
export function assertLessOrEqual<T>(actual: T, expected: T, message = ""): void {
  assert(actual <= expected, `Expected ${actual} <= ${expected}. ${message}`);
}

/** Fails unless `actual` matches `expected`. */
export function assertMatch(actual: string, expected: RegExp, message = ""): void {
  assert(expected.test(actual), `Expected "${actual}" to match ${expected}. ${message}`);
}

/** Fails unless `actual` contains `expected`. */
export function assertStringIncludes(actual: string, expected: string, message = ""): void {
  assert(actual.includes(expected), `Expected "${actual}" to contain "${expected}". ${message}`);
}

/** Fails unless `run` throws such an error, and returns it. */
export function assertThrows<E extends Error>(
  run: () => unknown,
  kind?: ErrorClass<E>,
  includes?: string,
): E {
  try {
    run();
  } catch (error) {
    return expectedError(error, kind, includes);
  }
  return node.fail("Expected the function to throw.");
}

/** Fails unless `run` rejects with such an error, and returns it. */
export function assertRejects<E extends Error>(
  run: () => PromiseLike<unknown>,
  kind?: ErrorClass<E>,
  includes?: string,
): Promise<E> {
  return Promise.resolve(run()).then(
    () => node.fail("Expected the function to reject."),
    (error) => expectedError(error, kind, includes),
  );
}

function expectedError<E extends Error>(error: unknown, kind?: ErrorClass<E>, text?: string): E {
  if (kind) assert(error instanceof kind, `Expected a ${kind.name}, but got ${error}.`);
  if (text) assertStringIncludes((error as Error).message, text);
  return error as E;
}
