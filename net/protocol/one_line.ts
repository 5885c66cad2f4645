/** What was thrown, as one line with no stack trace and nothing that a terminal would act on. */
export function oneLine(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  // deno-lint-ignore no-control-regex
  const uncoloured = text.replace(/\x1b\[[\d;]*m/g, "");
  return uncoloured.trim().split("\n")[0].replace(/\p{Cc}/gu, "\ufffd");
}

/** Why something failed, without a full stop, or the error number and path of a file operation. */
export function reasonOf(error: unknown): string {
  return oneLine(error).replace(/ \(os error \d+\).*/, "").replace(/\.$/, "");
}
