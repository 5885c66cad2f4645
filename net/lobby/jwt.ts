// JSON Web Tokens (RFC 7519) that are signed with HS256.
import { JsonObject, ShapeError } from "../protocol/json_object.ts";
import { decodeJson, isSignature, type TokenCheck, type TokenFailure } from "./signed_token.ts";

/** It may have been copied from an `Authorization` header, and some libraries pad its parts. */
const JWT = /^\s*(?:Bearer +)?(([\w-]+)={0,2}\.([\w-]+)={0,2})\.([\w-]*)={0,2}\s*$/i;
/** Libraries set `nbf` to their own present, by a clock that may be a little ahead. */
const CLOCK_SKEW_MS = 5000;
/** The year 5138. A time beyond it is in milliseconds, and would never come. */
const MAX_SECONDS = 1e11;

/** Whether `token` has the three parts of a JWT. */
export function isJwt(token: string): boolean {
  return JWT.test(token);
}

/** What `read` makes of the claims of a JWT that is authentic and in force. */
export function readJwt<T extends object>(
  token: string,
  { keys, unixMs }: Omit<TokenCheck, "purpose">,
  read: (claims: JsonObject, expiresAtMs: number) => T,
): T | TokenFailure {
  const [, signed, head, body, signature] = JWT.exec(token)!;
  try {
    const header = new JsonObject(decodeJson(head, "its header"), "its header");
    if (!header.is("alg", "HS256")) throw new ShapeError("alg must be HS256");
    if (header.ifHas("crit")) throw new ShapeError("crit names an extension, and none is known");
    if (!isSignature(signature, "base64url", signed, keys)) return "forged";
    const payload = decodeJson(body, "its payload"),
      claims = new JsonObject(payload, "its payload");
    const { exp, nbf } = payload as Record<string, unknown>, expiresAtMs = expiryOf(claims, exp);
    if (unixMs >= expiresAtMs) return "expired";
    if (timeMs("nbf", nbf ?? 0) > unixMs + CLOCK_SKEW_MS) {
      throw new ShapeError("nbf is still to come. Check the clocks of the server and the backend");
    }
    return read(claims, expiresAtMs);
  } catch (error) {
    if (error instanceof ShapeError) return error;
    throw error;
  }
}

/** `exp` or `expiresAtMs`, whichever comes first. A token must have one. */
function expiryOf(claims: JsonObject, exp: unknown): number {
  const ownMs = claims.ifHas("expiresAtMs")?.integer("expiresAtMs", 0, Number.MAX_SAFE_INTEGER);
  if (ownMs !== undefined && !claims.ifHas("exp")) return ownMs;
  return Math.min(timeMs("exp", exp), ownMs ?? Infinity);
}

function timeMs(name: string, seconds: unknown): number {
  if (typeof seconds === "number" && seconds <= MAX_SECONDS) return 1000 * seconds;
  throw new ShapeError(`${name} must be a number of seconds since 1970`);
}
