import { bytesToHex, equalBytes } from "@noble/ciphers/utils.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { JsonObject, ShapeError } from "../protocol/json_object.ts";

/** What a token is for. It is signed too, so that one kind cannot be passed off as another. */
export type Purpose = "admission" | "resume" | "forward";

/** Why a token was not believed. */
export type TokenFailure = "forged" | "expired" | "malformed";

/** `CLAIMS.SIGNATURE`: JSON in base64url, and the HMAC-SHA256 of `PURPOSE.CLAIMS` in hex. */
export function signToken(
  key: Uint8Array,
  purpose: Purpose,
  claims: { readonly expiresAtMs: number; readonly [name: string]: unknown },
): string {
  const body = btoa(String.fromCharCode(...encodeText(JSON.stringify(claims))))
    .replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${body}.${signature(key, purpose, body)}`;
}

/** What `read` makes of the claims of a token that is authentic and has not expired. */
export function readToken<T extends object>(
  token: string,
  { key, purpose, unixMs }: { key: Uint8Array; purpose: Purpose; unixMs: number },
  read: (claims: JsonObject) => T,
): T | TokenFailure {
  const [, body, signed] = /^((?:[\w-]{4})*(?:[\w-]{2,3})?)\.([0-9a-f]{64})$/.exec(token) ?? [];
  if (!body || !isSameSecret(signed, signature(key, purpose, body))) return "forged";
  const binary = atob(body.replaceAll("-", "+").replaceAll("_", "/"));
  try {
    const claims = JsonObject.parse(decodeText(Uint8Array.from(binary, (c) => c.charCodeAt(0))));
    if (unixMs >= claims.integer("expiresAtMs", 0, Number.MAX_SAFE_INTEGER)) return "expired";
    return read(claims);
  } catch (error) {
    if (error instanceof ShapeError) return "malformed";
    throw error;
  }
}

/** The SHA-256 of `text`, in hex. */
export function digest(text: string): string {
  return bytesToHex(sha256(encodeText(text)));
}

/** Compares in a time that says nothing of where the two differ. */
export function isSameSecret(a: string, b: string): boolean {
  return equalBytes(sha256(encodeText(a)), sha256(encodeText(b)));
}

function signature(key: Uint8Array, purpose: Purpose, body: string): string {
  return bytesToHex(hmac(sha256, key, encodeText(`${purpose}.${body}`)));
}
