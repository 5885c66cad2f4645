/** What was thrown, as one line with no stack trace and nothing that a terminal would act on. */
export function oneLine(error: unknown): string {
  // deno-lint-ignore no-control-regex
  const uncoloured = textOf(error).replace(/\x1b\[[\d;]*m/g, "");
  return uncoloured.trim().split("\n")[0].replace(/\p{Cc}/gu, "\ufffd");
}

/** Why something failed, without a full stop, or the error number and path of a file operation. */
export function reasonOf(error: unknown): string {
  return oneLine(error).replace(/ \(os error \d+\).*/, "").replace(/\.$/, "");
}

/** Anything can be thrown, and looking at it can throw again. */
function textOf(error: unknown): string {
  try {
    const told: unknown = error instanceof Error ? error.message : error;
    const isPlain = typeof told === "object" && told !== null &&
      (told.toString === undefined || told.toString === Object.prototype.toString);
    return String(isPlain ? JSON.stringify(told) : told);
  } catch {
    return "a value that cannot be shown";
  }
}
