// UTF-8 by way of the language's own URI functions, since a bare engine has no TextEncoder.

const LONE_SURROGATE = /\p{Surrogate}/gu;

/** `text` as UTF-8, cut between characters to at most `maxBytes`. */
export function encodeText(text: string, maxBytes = Infinity): Uint8Array {
  const escaped = encodeURIComponent(text.replace(LONE_SURROGATE, "\ufffd"));
  const bytes: number[] = [];
  for (let i = 0; i < escaped.length; i++) {
    if (escaped[i] !== "%") bytes.push(escaped.charCodeAt(i));
    else bytes.push(parseInt(escaped[++i] + escaped[++i], 16));
  }
  let end = Math.min(bytes.length, maxBytes);
  while (end < bytes.length && (bytes[end] & 0xc0) === 0x80) end--;
  return Uint8Array.from(bytes.slice(0, end));
}

/** The text in `bytes`, or one replacement character where they are not UTF-8. */
export function decodeText(bytes: Uint8Array): string {
  let escaped = "";
  for (const byte of bytes) escaped += (byte < 16 ? "%0" : "%") + byte.toString(16);
  try {
    return decodeURIComponent(escaped);
  } catch {
    return "\ufffd";
  }
}

/** The text as a world would hold it: cut to `maxBytes`, and up to any NUL. */
export function asStored(text: string, maxBytes: number): string {
  return decodeText(encodeText(text.split("\0")[0], maxBytes));
}
