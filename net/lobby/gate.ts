import { MAX_ID_BYTES, MAX_JOIN_DATA_BYTES, MAX_NAME_BYTES } from "../../engine/game/frame.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { asStored } from "../../engine/state/text.ts";
import { type JoinRefusal, type JoinRequest, refusal } from "../protocol/join.ts";
import { readAdmission } from "./admission.ts";
import type { PlayerIdentity } from "../../engine/game/frame.ts";
import { isFailure, readToken, signToken, type TokenFailure } from "./signed_token.ts";

/** Every grant brings a new resume token, and each is good for one match only. */
const RESUME_MS = 24 * 3600_000;

/** Someone who may come in, and where to. */
export interface Applicant {
  /** `undefined` for a spectator. */
  readonly player: PlayerIdentity | undefined;
  readonly room: string | undefined;
  /** The match that it returns to. */
  readonly match?: string;
  /** The match's epoch when its token was made. Release 1's tokens have none. */
  readonly epoch?: number;
  /** Tells one returning spectator from another. */
  readonly spectator?: number;
  readonly settings?: Settings;
}

/** What a gate checks with. */
export interface GateKeys {
  /** If set, every newcomer needs an admission. */
  readonly secret: string | undefined;
  readonly resumeKey: Uint8Array;
  /** Makes an id for a player who has no admission. */
  newPlayerId(): string;
}

/** Decides who a join is from. It keeps nothing, so a refused join harms no one. */
export class Gate {
  readonly #keys: GateKeys;

  constructor(keys: GateKeys) {
    this.#keys = keys;
  }

  identify(request: JoinRequest, unixMs: number): Applicant | JoinRefusal {
    const { secret, newPlayerId } = this.#keys, { room, name, spectate, settings } = request;
    if (request.resume !== undefined) return this.#resume(request.resume, unixMs);
    if (secret !== undefined) return admit(secret, request, unixMs);
    return { player: spectate ? undefined : identity(newPlayerId(), name), room, settings };
  }

  /** The token that brings `player`, or a spectator, back to a match. */
  resumeToken({ player, room, match, epoch, spectator }: Applicant, unixMs: number): string {
    const claims = { player, room, match, epoch, spectator, expiresAtMs: unixMs + RESUME_MS };
    return signToken(this.#keys.resumeKey, "resume", claims);
  }

  #resume(token: string, unixMs: number): Applicant | JoinRefusal {
    const keys = [this.#keys.resumeKey];
    const applicant = readToken(token, { keys, purpose: "resume", unixMs }, (claims) => {
      const player = claims.ifHas("player")?.object("player");
      return {
        player: player && {
          id: player.text("id", MAX_ID_BYTES),
          name: player.text("name", MAX_NAME_BYTES),
          data: player.text("data", MAX_JOIN_DATA_BYTES),
        },
        room: claims.text("room", 64),
        match: claims.text("match", 128),
        epoch: claims.ifHas("epoch")?.integer("epoch", 0, Number.MAX_SAFE_INTEGER),
        spectator: claims.ifHas("spectator")?.integer("spectator", 0, 2 ** 32 - 1),
      };
    });
    if (!isFailure(applicant)) return applicant;
    const cause = applicant === "expired" ? "has expired" : "is not one of this server's";
    return refusal("resume", `The resume token ${cause}. Join without it.`);
  }
}

function admit(secret: string, request: JoinRequest, unixMs: number): Applicant | JoinRefusal {
  if (request.admission === undefined) {
    return refusal("admission", "This server needs an admission, signed with its secret.");
  }
  const admission = readAdmission(secret, request.admission, unixMs);
  if (isFailure(admission)) return refusal("admission", explain(admission));
  const { player, room = request.room, name = request.name, data, settings } = admission;
  if (request.room !== undefined && request.room !== room) {
    return refusal("admission", `The admission is for the room ${room}, not ${request.room}.`);
  }
  if (Object.keys(request.settings ?? {}).length > 0) {
    return refusal("settings", "On this server a room's settings come from the admission.");
  }
  const watches = admission.spectate || request.spectate;
  return { player: watches ? undefined : identity(player, name, data), room, settings };
}

function explain(failure: TokenFailure): string {
  if (failure === "forged") return "The admission was not signed with this server's secret.";
  if (failure === "expired") {
    return "The admission has expired. Get a new one from the game's backend.";
  }
  return `The admission cannot be used: ${failure.message}.`;
}

function identity(id: string, name = "", data = ""): PlayerIdentity {
  const shown = asStored(name.replace(/\p{Cc}/gu, " ").trim(), MAX_NAME_BYTES);
  return { id, name: shown || "Player", data };
}
