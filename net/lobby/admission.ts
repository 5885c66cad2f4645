import { MAX_ID_BYTES, MAX_JOIN_DATA_BYTES } from "../../engine/game/frame.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { encodeText } from "../../engine/state/text.ts";
import { MAX_NAME_LENGTH, MAX_TEAM_LENGTH, MAX_TOKEN_LENGTH, ROOM_NAME } from "../protocol/join.ts";
import { JsonObject, ShapeError } from "../protocol/json_object.ts";
import { MAX_LOCAL_PLAYERS } from "../protocol/ticket.ts";
import { isJwt, readJwt } from "./jwt.ts";
import { isServerMade, MATCH_ID } from "./match_id.ts";
import { MIN_SECRET_LENGTH, spellingsOf } from "./secret.ts";
import { HOUSE_BOT_PREFIX } from "./shard/house_bots.ts";
import { readToken, signToken, type TokenFailure } from "./signed_token.ts";

/** The ids of guests start with this, and no one else's may. */
export const GUEST_PREFIX = "tickwire:guest:";

/** What a game's backend allows. */
export interface Admission {
  /** The player's id, of up to 64 bytes. Every client in the room sees it. */
  readonly player: string;
  /** When it stops being accepted, as `Date.now()` counts. A player who is in stays in. */
  readonly expiresAtMs: number;
  /** The only room that it opens or joins. Without this, any. */
  readonly room?: string;
  /**
   * The one match that it is good for: an id of up to 64 letters, digits, `-` and `_`, which the
   * match that it opens will have. It must then expire within a day.
   */
  readonly match?: string;
  /** The player's name, which cannot be changed. Without this, the client chooses. */
  readonly name?: string;
  /** The player's team, which cannot be changed. */
  readonly team?: string;
  /** How many local players its holder may bring, up to 3, who show no admission of their own. */
  readonly guests?: number;
  /** Up to 160 bytes that `step` sees when the player joins, such as a loadout. */
  readonly data?: string;
  /** Whether its holder may only watch. */
  readonly spectate?: boolean;
  /** Settings for the room, if this player opens it. */
  readonly settings?: Settings;
}

/**
 * Signs an admission, for the client to show when it joins. It is not encrypted. Call this in the
 * game's backend: the secret must never reach a client.
 *
 * ```ts
 * import { signAdmission } from "@tickwire/tickwire/host";
 *
 * const admission = signAdmission("the server's own long secret", {
 *   player: "user-42",
 *   room: "final",
 *   data: JSON.stringify({ gun: "rail" }),
 *   expiresAtMs: Date.now() + 60_000,
 * });
 * ```
 */
export function signAdmission(secret: string, admission: Admission): string {
  if (typeof secret !== "string" || secret.length < MIN_SECRET_LENGTH) {
    throw new RangeError(`A secret needs at least ${MIN_SECRET_LENGTH} characters.`);
  }
  try {
    const fields = new JsonObject(admission, "it");
    const claims = readClaims(fields, fields.integer("expiresAtMs", 0, Number.MAX_SAFE_INTEGER));
    const token = signToken(encodeText(secret), "admission", { ...claims });
    if (token.length > MAX_TOKEN_LENGTH) throw new ShapeError("its settings are too long");
    return token;
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    throw new RangeError(`Cannot sign the admission: ${error.message}.`);
  }
}

/** What an admission of either form allows, if it was signed with `secret` and has not expired. */
export function readAdmission(
  secret: string,
  token: string,
  unixMs: number,
): Admission | TokenFailure {
  const keys = spellingsOf(secret).map((spelling) => encodeText(spelling));
  if (!isJwt(token)) return readToken(token, { keys, purpose: "admission", unixMs }, readClaims);
  return readJwt(token, { keys, unixMs }, (claims, expiresAtMs) => {
    const idClaim = claims.ifHas("player") && !claims.ifHas("sub") ? "player" : "sub";
    return readClaims(claims, expiresAtMs, idClaim);
  });
}

function readClaims(claims: JsonObject, expiresAtMs: number, idClaim = "player"): Admission {
  const player = storable(claims, idClaim, MAX_ID_BYTES);
  const prefix = [HOUSE_BOT_PREFIX, GUEST_PREFIX].find((it) => player.startsWith(it));
  if (player === "" || prefix) {
    throw new ShapeError(
      `${idClaim} must not be empty, or start with ${prefix ?? HOUSE_BOT_PREFIX}`,
    );
  }
  return {
    player,
    expiresAtMs,
    room: claims.ifHas("room")?.matching("room", ROOM_NAME, "1 to 64 letters, digits, - or _"),
    match: claims.ifHas("match") && matchOf(claims),
    name: claims.ifHas("name")?.text("name", MAX_NAME_LENGTH),
    team: claims.ifHas("team")?.text("team", MAX_TEAM_LENGTH),
    guests: claims.ifHas("guests")?.integer("guests", 0, MAX_LOCAL_PLAYERS - 1),
    data: claims.ifHas("data") && storable(claims, "data", MAX_JOIN_DATA_BYTES),
    spectate: claims.ifHas("spectate")?.flag("spectate"),
    settings: claims.ifHas("settings")?.scalars("settings"),
  };
}

function matchOf(claims: JsonObject): string {
  const described =
    "1 to 64 letters, digits, - or _, start with a letter or a digit, and name no device";
  const match = claims.matching("match", MATCH_ID, described);
  if (!isServerMade(match)) return match;
  throw new ShapeError("match must not have the form of the ids that a server makes");
}

/** Text that a world holds unchanged. Two ids that were cut to the same would share a seat. */
function storable(claims: JsonObject, name: string, maxBytes: number): string {
  if (!claims.ifHas(name)) throw new ShapeError(`${name} is missing`);
  const text = claims.matching(name, /^/, "text, in quotes even if it is a number");
  if (encodeText(text).length <= maxBytes && !/[\0\p{Surrogate}]/u.test(text)) return text;
  throw new ShapeError(`${name} must be up to ${maxBytes} bytes of UTF-8, with no NUL`);
}
