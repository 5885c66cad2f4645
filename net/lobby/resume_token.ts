import { MAX_ID_BYTES, MAX_JOIN_DATA_BYTES, MAX_NAME_BYTES } from "../../engine/game/frame.ts";
import { type JoinRefusal, MAX_NAME_LENGTH, MAX_TEAM_LENGTH, refusal } from "../protocol/join.ts";
import type { JsonObject } from "../protocol/json_object.ts";
import { MAX_LOCAL_PLAYERS } from "../protocol/ticket.ts";
import type { Holder, PartyMember } from "./applicant.ts";
import { isFailure, readToken, signToken } from "./signed_token.ts";

/** Every grant brings a new resume token. */
const RESUME_MS = 24 * 3600_000;

/** The token that brings a party, or a spectator, back to a match. */
export function signResume(key: Uint8Array, holder: Holder, unixMs: number): string {
  const { party, room, match, epoch, serial, spectator, spectatorName, sponsor } = holder;
  // The first is where a server of release 1, in the same fleet, looks for it.
  const [player, ...rest] = party.map(({ player, seat, shownName, isNameFixed }) => ({
    ...player,
    seat,
    shownName: shownName === player.name ? undefined : shownName,
    isNameFixed: isNameFixed || undefined,
  }));
  return signToken(key, "resume", {
    ...{ player, locals: rest.length > 0 ? rest : undefined, sponsor, spectator, spectatorName },
    isNameFixed: holder.isNameFixed || undefined,
    ...{ room, match, epoch, serial, expiresAtMs: unixMs + RESUME_MS },
  });
}

export function readResume(key: Uint8Array, token: string, unixMs: number): Holder | JoinRefusal {
  const holder = readToken(token, { keys: [key], purpose: "resume", unixMs }, readHolder);
  if (!isFailure(holder)) return holder;
  const cause = holder === "expired" ? "has expired" : "is not one of this server's";
  return refusal("resume", `The resume token ${cause}. Join without it.`);
}

function readHolder(claims: JsonObject): Holder {
  const first = claims.ifHas("player")?.object("player");
  const rest = claims.ifHas("locals")?.objects("locals", MAX_LOCAL_PLAYERS - 1) ?? [];
  const sponsor = claims.ifHas("sponsor")?.object("sponsor");
  return {
    party: first ? [first, ...rest].map(readMember) : [],
    room: claims.text("room", 64),
    match: claims.text("match", 128),
    epoch: count(claims, "epoch"),
    serial: count(claims, "serial"),
    spectator: count(claims, "spectator"),
    spectatorName: claims.ifHas("spectatorName")?.text("spectatorName", MAX_NAME_LENGTH),
    isNameFixed: claims.ifHas("isNameFixed")?.flag("isNameFixed"),
    sponsor: sponsor && {
      id: sponsor.text("id", MAX_ID_BYTES),
      guests: sponsor.integer("guests", 0, MAX_LOCAL_PLAYERS),
      team: teamOf(sponsor),
    },
  };
}

function readMember(member: JsonObject): PartyMember {
  const name = member.text("name", MAX_NAME_BYTES);
  return {
    player: {
      id: member.text("id", MAX_ID_BYTES),
      name,
      data: member.text("data", MAX_JOIN_DATA_BYTES),
      team: teamOf(member),
      isTeamFixed: member.ifHas("isTeamFixed")?.flag("isTeamFixed"),
    },
    seat: count(member, "seat"),
    shownName: member.ifHas("shownName")?.text("shownName", MAX_NAME_LENGTH) ?? name,
    isNameFixed: member.ifHas("isNameFixed")?.flag("isNameFixed"),
  };
}

function teamOf(claims: JsonObject): string | undefined {
  return claims.ifHas("team")?.text("team", MAX_TEAM_LENGTH);
}

function count(claims: JsonObject, name: string): number | undefined {
  return claims.ifHas(name)?.integer(name, 0, Number.MAX_SAFE_INTEGER);
}
