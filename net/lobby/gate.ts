import { MAX_ID_BYTES, MAX_NAME_BYTES } from "../../engine/game/frame.ts";
import { asStored, encodeText } from "../../engine/state/text.ts";
import { type JoinRefusal, type JoinRequest, type LocalJoin, refusal } from "../protocol/join.ts";
import { cleanName } from "../protocol/names.ts";
import { MAX_LOCAL_PLAYERS } from "../protocol/ticket.ts";
import { type Admission, GUEST_PREFIX, readAdmission } from "./admission.ts";
import {
  type Applicant,
  type Holder,
  idsOf,
  namedMatchOf,
  type PartyMember,
  type Sponsor,
} from "./applicant.ts";
import { SPENT_MS } from "./endings.ts";
import { readResume, signResume } from "./resume_token.ts";
import { digest, isFailure, type TokenFailure } from "./signed_token.ts";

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
    const { resume, locals = [], presence, session } = request;
    let applicant: Applicant | JoinRefusal = resume === undefined
      ? this.#newcomer(request, unixMs)
      : this.holderOf(resume, unixMs);
    for (const local of locals) {
      if (!("refused" in applicant)) applicant = this.#add(applicant, local, unixMs);
    }
    if ("refused" in applicant) return applicant;
    const room = applicant.room ?? applicant.only?.match;
    return { ...applicant, room, presence, session: locals.length > 0 ? session : undefined };
  }

  holderOf(token: string, unixMs: number): Holder | JoinRefusal {
    return readResume(this.#keys.resumeKey, token, unixMs);
  }

  resumeToken(holder: Holder, unixMs: number): string {
    return signResume(this.#keys.resumeKey, holder, unixMs);
  }

  #newcomer(request: JoinRequest, unixMs: number): Applicant | JoinRefusal {
    const { secret, newPlayerId } = this.#keys, { room, create, reserve } = request;
    const admission: Admission | JoinRefusal = secret === undefined
      ? { player: newPlayerId(), guests: MAX_LOCAL_PLAYERS, expiresAtMs: Infinity }
      : this.#read(request.admission, unixMs);
    if ("refused" in admission) return admission;
    const { player: id, guests, team, spectate, settings = request.settings } = admission;
    const { match, expiresAtMs } = admission, first = memberOf(request, admission);
    const who = spectate || request.spectate
      ? { party: [], spectatorName: first.shownName, isNameFixed: first.isNameFixed }
      : { party: [first], sponsor: guests ? { id, guests, team } : undefined, reserve };
    const only = match === undefined ? undefined : { match, expiresAtMs };
    const applicant = confine({ ...who, room, create, settings, only }, admission);
    const hasOwnSettings = secret !== undefined && Object.keys(request.settings ?? {}).length > 0;
    if ("refused" in applicant || !hasOwnSettings) return applicant;
    return refusal("settings", "On this server a room's settings come from the admission.");
  }

  #add(applicant: Applicant, local: LocalJoin, unixMs: number): Applicant | JoinRefusal {
    const { party, sponsor } = applicant, ids = idsOf(party);
    if (party.length === 0) return refusal("malformed", "A spectator can bring no local players.");
    if (party.length === MAX_LOCAL_PLAYERS) {
      return refusal("malformed", `One connection holds up to ${MAX_LOCAL_PLAYERS} players.`);
    }
    const isGuest = local.admission === undefined || this.#keys.secret === undefined;
    const admission = isGuest ? guestOf(sponsor, ids) : this.#read(local.admission, unixMs);
    if ("refused" in admission) return admission;
    if (!isGuest && admission.match !== namedMatchOf(applicant)) {
      return refusal("admission", "Local players' admissions must all name one match, or none.");
    }
    if (admission.spectate) return refusal("admission", "A local player's admission is to watch.");
    if (ids.includes(admission.player)) {
      return refusal("admission", "Two local players have admissions for the same player.");
    }
    return confine({ ...applicant, party: [...party, memberOf(local, admission)] }, admission);
  }

  #read(token: string | undefined, unixMs: number): Admission | JoinRefusal {
    if (token === undefined) {
      return refusal("admission", "This server needs an admission, signed with its secret.");
    }
    const admission = readAdmission(this.#keys.secret!, token, unixMs);
    if (isFailure(admission)) return refusal("admission", explain(admission));
    if (admission.match === undefined || admission.expiresAtMs <= unixMs + SPENT_MS) {
      return admission;
    }
    const why = "a server remembers a finished match no longer";
    return refusal("admission", `An admission with a match must expire within a day, as ${why}.`);
  }
}

/** Holds an applicant to the room that an admission names. */
function confine(
  applicant: Applicant,
  { room = applicant.room }: Admission,
): Applicant | JoinRefusal {
  if (applicant.room === undefined || applicant.room === room) return { ...applicant, room };
  return refusal("admission", `The admission is for the room ${room}, not ${applicant.room}.`);
}

/** A guest's id follows from its sponsor's, so a join that is repeated seats no second one. */
function guestOf(sponsor: Sponsor | undefined, taken: string[]): Admission | JoinRefusal {
  for (let number = 1; sponsor && number <= sponsor.guests; number++) {
    const prefix = `${GUEST_PREFIX}${number}:`, { id, team } = sponsor;
    const fits = encodeText(prefix + id).length <= MAX_ID_BYTES;
    const player = prefix + (fits ? id : digest(id).slice(0, 32));
    if (!taken.includes(player)) return { player, team, expiresAtMs: Infinity };
  }
  const allowed = `the first player's allows ${sponsor?.guests ?? 0} as guests`;
  return refusal("admission", `Each local player needs an admission: ${allowed}.`);
}

/** What the admission says stands. The player chooses the rest. */
function memberOf(asked: LocalJoin, admission: Admission): PartyMember {
  const { player: id, name = asked.name ?? "", team = asked.team, data = "" } = admission;
  const stored = asStored(name.replace(/\p{Cc}/gu, " ").trim(), MAX_NAME_BYTES) || "Player";
  const isTeamFixed = admission.team === undefined ? undefined : true;
  return {
    player: { id, name: stored, data, team, isTeamFixed },
    shownName: cleanName(name),
    isNameFixed: admission.name !== undefined,
    isNew: true,
  };
}

function explain(failure: TokenFailure): string {
  if (failure === "forged") return "The admission was not signed with this server's secret.";
  if (failure === "expired") {
    return "The admission has expired. Get a new one from the game's backend.";
  }
  return `The admission cannot be used: ${failure.message}.`;
}
