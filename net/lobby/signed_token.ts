import { bytesToHex, equalBytes } from "@noble/ciphers/utils.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { JsonObject, ShapeError } from "../protocol/json_object.ts";

/** What a token is for. It is signed too, so that one kind cannot be passed off as another. */
export type Purpose = "admission" | "resume" | "forward" | "route" | "relay";

/** Why a token was not believed. The error names the field that is wrong. */
export type TokenFailure = "forged" | "expired" | ShapeError;

/** What a token is held against. */
export interface TokenCheck {
  /** Any of them may have signed it. */
  readonly keys: readonly Uint8Array[];
  readonly purpose: Purpose;
  readonly unixMs: number;
}

/** `CLAIMS.SIGNATURE`: JSON in base64url, and the HMAC-SHA256 of `PURPOSE.CLAIMS` in hex. */
export function signToken(
  key: Uint8Array,
  purpose: Purpose,
  claims: { readonly expiresAtMs: number; readonly [name: string]: unknown },
): string {
  const body = toBase64Url(encodeText(JSON.stringify(claims)));
  return `${body}.${bytesToHex(hmac(sha256, key, encodeText(`${purpose}.${body}`)))}`;
}

/** What `read` makes of the claims of a token that is authentic and has not expired. */
export function readToken<T extends object>(
  token: string,
  { keys, purpose, unixMs }: TokenCheck,
  read: (claims: JsonObject, expiresAtMs: number) => T,
): T | TokenFailure {
  const [, body, signature] = /^([\w-]+)\.([0-9a-f]{64})$/.exec(token) ?? [];
  if (!body || !isSignature(signature, "hex", `${purpose}.${body}`, keys)) return "forged";
  try {
    const claims = new JsonObject(decodeJson(body, "its claims"), "its claims");
    const expiresAtMs = claims.integer("expiresAtMs", 0, Number.MAX_SAFE_INTEGER);
    return unixMs >= expiresAtMs ? "expired" : read(claims, expiresAtMs);
  } catch (error) {
    if (error instanceof ShapeError) return error;
    throw error;
  }
}

/** Whether reading a token gave no claims. */
export function isFailure(read: object | TokenFailure): read is TokenFailure {
  return typeof read === "string" || read instanceof ShapeError;
}

/** Whether `signature` is the HMAC-SHA256 of `text` under one of `keys`. */
export function isSignature(
  signature: string,
  encoding: "hex" | "base64url",
  text: string,
  keys: readonly Uint8Array[],
): boolean {
  const encode = encoding === "hex" ? bytesToHex : toBase64Url;
  const shown = encodeText(signature), bytes = encodeText(text);
  return keys.some((key) => equalBytes(shown, encodeText(encode(hmac(sha256, key, bytes)))));
}

/** The JSON in a part of a token. `what` names the part in an error. */
export function decodeJson(base64Url: string, what: string): unknown {
  try {
    const binary = atob(base64Url.replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(decodeText(Uint8Array.from(binary, (c) => c.charCodeAt(0))));
  } catch {
    throw new ShapeError(`${what} must be JSON in base64url`);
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

function toBase64Url(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}
