/** Anyone who holds an admission can guess at the secret offline, so it cannot be short. */
export const MIN_SECRET_LENGTH = 16;

/** A value without the white space and the quotes that its file or its shell left round it. */
export function bare(value: string): string {
  return value.trim().replace(/^(["'])((?:(?!\1)[^])*)\1$/, "$2").trim();
}

/**
 * The forms in which others may hold `secret`: as it is, bare, or bare with a line's end. Whether
 * those survive the way from a file to a program differs between a server and its backend.
 */
export function spellingsOf(secret: string): string[] {
  const core = bare(secret), ends = core.length < MIN_SECRET_LENGTH ? [] : ["", "\n", "\r\n", "\r"];
  return [...new Set([secret, ...ends.map((end) => core + end)])];
}
