import { suggest } from "../../engine/members.ts";
import {
  ENDED,
  type JoinRefusal,
  type MatchOutcome,
  refusal,
  UNWATCHABLE,
} from "../protocol/join.ts";
import type { Refusal } from "../room/room.ts";
import { type Applicant, idsOf } from "./applicant.ts";
import type { NewRoom } from "./directory.ts";
import type { Endings } from "./endings.ts";
import { Listing, lockedOut } from "./listing.ts";
import { MAX_APPOINTMENT_MS, newMatchId } from "./match_id.ts";
import { type Placed, type Rooms, ROOMS_FULL, SESSIONS_FULL, STOPPING } from "./rooms.ts";
import type { Admitted } from "./shard/messages.ts";
import type { MatchStore } from "./store.ts";
import { randomName, type System } from "./system.ts";
import { GRACE_MS, LONG_GRACE_MS, POLL_MS, type Usher } from "./usher.ts";

/** A session that has been opened, and for whom. */
export interface Welcome extends Admitted {
  readonly room: string;
  /** As it came in: without those who are barred, or as a spectator. */
  readonly applicant: Applicant;
  readonly serial: number | undefined;
  /** The match that it asked for, if this one is a rematch of that. */
  readonly follows: string | undefined;
  /** Set if this match has finished. */
  readonly outcome: MatchOutcome | undefined;
}

/** What a reception works with. */
export interface ReceptionParts {
  readonly rooms: Rooms;
  readonly usher: Usher;
  readonly endings: Endings;
  readonly system: System;
  readonly store: MatchStore | undefined;
}

/** Takes an applicant to its room, which it opens if need be, and opens a session there. */
export class Reception {
  readonly #parts: ReceptionParts;

  constructor(parts: ReceptionParts) {
    this.#parts = parts;
  }

  /** Why no room can be opened now; `undefined` if one can. */
  get refusalToOpen(): JoinRefusal | undefined {
    return this.#parts.rooms.refusalToRun ?? this.#parts.store?.refusalToOpen;
  }

  async admit(asked: Applicant): Promise<Welcome | JoinRefusal> {
    const { rooms, system: { clock } } = this.#parts, { game } = rooms.config;
    const unknownTeam = refusalOfTeams(asked, game.door?.spec.teams ?? []);
    if (unknownTeam) return unknownTeam;
    for (const lastMs = clock.now() + GRACE_MS; game === rooms.config.game;) {
      const sequel = asked.presence ? rooms.directory.sequelOf(asked) : undefined;
      const applicant = sequel ? this.#follower(asked, sequel) : this.#returner(asked);
      const choice = this.#choose(applicant, clock.now() >= lastMs);
      // Nothing waits between the choice and the seat, so racing joins see each other.
      if (choice) return await this.#enter(applicant, choice, sequel && asked.match);
      await clock.sleep(POLL_MS);
    }
    return refusal("unavailable", "The game has just been edited. Try again.");
  }

  /** Opens a room, in which the server's own bots take `botCount` seats. */
  open({ name, match, settings }: NewRoom, botCount: number): Placed | JoinRefusal {
    const { rooms, system, endings } = this.#parts, { players, game } = rooms.config;
    const refused = (match && endings.known(match)) || this.refusalToOpen;
    if (refused) return refused;
    const room = name ?? randomName(system, 8);
    const label = { id: match ?? newMatchId(system), room, isPublic: name === undefined };
    const bots = Array.from({ length: botCount }, (_, seat) => seat);
    const isForBotsAlone = botCount >= players && !game.schema.botsYield;
    return rooms.open({ label, settings, bots, isForBotsAlone });
  }

  /** One who comes from an earlier match of the room watches, if unwilling or too late for a seat. */
  #follower(asked: Applicant, sequel: Listing): Applicant {
    const follower = withoutBarred({ ...asked, match: sequel.label.id }, sequel);
    const { party } = follower, ids = idsOf(party);
    const moment = { nowMs: this.#parts.system.clock.now(), graceMs: 0 };
    const hasDeclined = sequel.seats.lacking(party) === party.length &&
      ids.every((id) => sequel.watchers.includes(id));
    const mayPlay = !hasDeclined && !sequel.locksOut(follower) && sequel.fits(follower, moment);
    if (party.length === 0 || mayPlay || sequel.bars(follower)) return follower;
    const { shownName: spectatorName, isNameFixed } = party[0];
    return { ...follower, party: [], sponsor: undefined, spectatorName, isNameFixed };
  }

  /** One whose ticket lost its seat before it was used has not been in, and asks as it first did. */
  #returner(asked: Applicant): Applicant {
    const listing = asked.match === undefined
      ? undefined
      : this.#parts.rooms.get(asked.match)?.listing;
    const lost = listing?.bookings.displacedOf(asked.party[0]?.player.id);
    if (!lost) return listing ? withoutBarred(asked, listing) : asked;
    return {
      ...lost.applicant,
      party: asked.party,
      presence: asked.presence,
      isHeard: lost.isHeard,
    };
  }

  /** `undefined` while it is worth waiting to see whether the tickets in its way are used. */
  #choose(applicant: Applicant, isLastLook: boolean): Listing | NewRoom | JoinRefusal | undefined {
    const { rooms, system } = this.#parts, nowMs = system.clock.now();
    const within = (graceMs: number) =>
      rooms.directory.choose(applicant, rooms.config, { nowMs, graceMs });
    const hasOtherWay = applicant.room === undefined && applicant.create !== false &&
      rooms.refusalToRun !== ROOMS_FULL;
    if (hasOtherWay) return within(applicant.isHeard ? GRACE_MS : LONG_GRACE_MS);
    const choice = within(GRACE_MS);
    if (choice instanceof Listing) return choice;
    const contested = within(0);
    if (!(contested instanceof Listing)) return choice;
    return isLastLook ? contested : undefined;
  }

  async #enter(
    applicant: Applicant,
    choice: Listing | NewRoom | JoinRefusal,
    follows: string | undefined,
  ): Promise<Welcome | JoinRefusal> {
    const { rooms, usher, endings, store } = this.#parts, { config } = rooms;
    const { party, presence, spectatorName, isNameFixed, session } = applicant;
    const returning = applicant.match !== undefined;
    // A match that a stopping server has closed is not over if a store will bring it back.
    if (choice === ENDED && rooms.isStopping && store) return STOPPING;
    if ("refused" in choice) return choice;
    const placed = choice instanceof Listing
      ? rooms.get(choice.label.id)!
      : this.#openFor(applicant, choice);
    if ("refused" in placed) return placed;
    const { listing, shard } = placed, { id: match, room } = listing.label;
    const holdsSeat = listing.seats.lacking(party) < party.length;
    if (!holdsSeat && rooms.sessions >= config.maxSessions) return SESSIONS_FULL;
    const { grants = [], isHeld = false } = party.length > 0 ? usher.seat(placed, applicant) : {};
    const arrival = { grants, isHeld, returning, presence, spectatorName, isNameFixed, session };
    rooms.sessions++;

    const answer = await placed.opened ?? await shard.call("admit", match, arrival);
    if (typeof answer === "object" && "ticket" in answer) {
      const outcome = listing.isFinished ? endings.known(match)?.outcome : undefined;
      return { ...answer, room, applicant, serial: grants[0]?.serial, follows, outcome };
    }
    rooms.sessions--;
    for (const grant of grants) usher.lapsed(placed, grant);
    if (answer === "closed" && listing.isFinished && returning && !presence) return ENDED;
    return typeof answer === "string" ? explain(answer, room, applicant) : answer;
  }

  #openFor({ party, reserve = 0, only }: Applicant, room: NewRoom): Placed | JoinRefusal {
    const { rooms, system } = this.#parts, { bots, players, game } = rooms.config;
    const needs = party.length + reserve;
    if (needs > players) {
      return { ...refusal("full", `A room has ${players} seats, not ${needs}.`), retry: false };
    }
    const placed = this.open(room, Math.min(bots, players - (game.schema.botsYield ? 1 : needs)));
    if ("refused" in placed || !only) return placed;
    // It is never opened again, so one who comes early and goes must not end it for the others.
    rooms.tell(
      placed,
      "keepOpen",
      Math.min(only.expiresAtMs - system.unixMs(), MAX_APPOINTMENT_MS),
    );
    return placed;
  }
}

/** A party returns without those who have been removed, unless that is all of it. */
function withoutBarred(applicant: Applicant, { removed }: Listing): Applicant {
  const party = applicant.party.filter(({ player, isNew }) => isNew || !removed.has(player.id));
  return party.some(({ isNew }) => !isNew) ? { ...applicant, party } : applicant;
}

function refusalOfTeams({ party }: Applicant, teams: readonly string[]): JoinRefusal | undefined {
  for (const { player: { team, isTeamFixed }, isNew } of party) {
    if (!isNew || team === undefined || teams.includes(team)) continue;
    const advice = teams.length > 0 ? suggest(team, teams) : "The game has none.";
    const message = `There is no team ${JSON.stringify(team)}. ${advice}`;
    return refusal(isTeamFixed ? "admission" : "settings", message);
  }
}

function explain(answer: Refusal | "busy", room: string, applicant: Applicant): JoinRefusal {
  switch (answer) {
    case "closed":
      return refusal("unavailable", `${room} has just closed. Try again.`);
    case "busy":
      return refusal("unavailable", "The server is too busy. Try again later.");
    case "locked":
      return lockedOut(room, applicant);
    case "unwatchable":
      return UNWATCHABLE;
    case "full":
      return refusal("full", `The room ${room} has no place for a spectator.`);
  }
}
