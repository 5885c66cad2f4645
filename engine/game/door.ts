import { suggest } from "../members.ts";
import * as field from "../state/field.ts";
import type { Fields, Values } from "../state/row.ts";
import type { ReadonlyTable } from "../state/table.ts";
import type { Command, CommandSpecs } from "./commands.ts";
import type { RoomControls } from "./contract.ts";
import type { Entrant, Frame, FrameData, PlayerIdentity } from "./frame.ts";
import type { RoomSpec } from "./schema.ts";

/**
 * A player's requests to the door. They travel as typed commands, so each counts once, keeps its
 * place among the player's others, and is predicted. `step` sees only what comes of them.
 */
export const READY = "room.ready", TEAM = "room.team";

/** The door's own words in a block. */
export const DOOR_FIELDS = { locked: field.bool };

/** A player's row, with what a door adds to it. */
interface Seated {
  readonly seat: number;
  ready: boolean;
  bot?: boolean;
  team?: string;
  /** Whether the admission named the team, so that the player cannot choose another. */
  teamFixed?: boolean;
}

/** The fields that a door adds to each player's row. */
export function standingFields({ teams }: RoomSpec): Fields {
  return { bot: field.bool, ...teams && { team: teamField(teams), teamFixed: field.bool } };
}

/** The declarations of the requests. */
export function requestSpecs({ teams }: RoomSpec): CommandSpecs {
  return { [READY]: { ready: field.bool }, ...teams && { [TEAM]: { team: teamField(teams) } } };
}

/** The part of a world that a game has if it declares `room`: a lock, teams, and who is ready. */
export class Door implements RoomControls {
  readonly isPrivate: boolean;
  /** Whether a bot plays each seat that is lost. */
  readonly hasStandIns: boolean;
  readonly #teams: readonly string[];
  readonly #teamSize: number;
  readonly #words: Values<typeof DOOR_FIELDS>;
  readonly #players: ReadonlyTable<Seated>;

  constructor(
    { teams = [], teamSize = Infinity, standIn = false }: RoomSpec,
    world: {
      words: Values<typeof DOOR_FIELDS>;
      players: ReadonlyTable<Seated>;
      isPrivate: boolean;
    },
  ) {
    this.isPrivate = world.isPrivate;
    this.hasStandIns = standIn;
    this.#teams = teams;
    this.#teamSize = teamSize;
    this.#words = world.words;
    this.#players = world.players;
  }

  get isLocked(): boolean {
    return this.#words.locked;
  }

  lock(): void {
    this.#words.locked = true;
  }

  unlock(): void {
    this.#words.locked = false;
  }

  unready(seat?: number): void {
    for (const player of this.#players) {
      if (seat === undefined || seat === player.seat) player.ready = false;
    }
  }

  setTeam(seat: number, team: string | undefined): void {
    if (!this.#teams.includes(team!)) {
      throw new RangeError(`There is no team "${team}". ${suggest(`${team}`, this.#teams)}`);
    }
    const player = this.#players.at(seat);
    if (player) player.team = team;
  }

  /** What a frame says of a newcomer, beside the name. */
  entrantOf({ team, isTeamFixed = false, isBot = false }: PlayerIdentity): Entrant {
    return { team: this.#teams.indexOf(team!), isTeamFixed, isBot };
  }

  /** What a seated player would bring to another match. */
  standingOf(seat: number): Pick<PlayerIdentity, "team" | "isTeamFixed" | "isBot"> {
    const { team, teamFixed, bot } = this.#players.at(seat)!;
    return { team, isTeamFixed: teamFixed, isBot: bot };
  }

  /** Follows a frame that the seating has taken, and gives it as `step` is to see it. */
  advance(frame: FrameData, isPlaying: boolean): Frame {
    const { changes, commands } = frame;
    for (let i = 0; i < changes.length; i++) {
      const change = changes[i];
      if (change.kind !== "joined") continue;
      // Their rows are there already, with a team that means nothing yet.
      const later = changes.slice(i + 1).filter(({ kind }) => kind === "joined");
      this.#enter(change.seat, change.entrant, later.map(({ seat }) => seat));
    }
    if (commands.length === 0 || !commands.some(isRequest)) return frame;
    for (const command of commands) this.#grant(command, isPlaying);
    return { changes, commands: commands.filter((command) => !isRequest(command)) };
  }

  #enter(seat: number, entrant: Entrant | undefined, unplaced: readonly number[]): void {
    const player = this.#players.at(seat)!, wish = this.#teams[entrant?.team ?? -1];
    player.bot = entrant?.isBot ?? false;
    if (this.#teams.length === 0) return;
    const others = [...this.#players].filter((it) => it !== player && !unplaced.includes(it.seat));
    // The smallest team, and of those that are level the one with the fewest people.
    const weight = (team: string): number =>
      others.reduce((sum, it) => it.team !== team ? sum : sum + (it.bot ? 64 : 65), 0);
    player.team = this.#teams.reduce((best, team) => weight(team) < weight(best) ? team : best);
    if (wish === undefined) return;
    this.#move(player, wish, others);
    player.teamFixed = entrant!.isTeamFixed;
    if (player.teamFixed) player.team = wish;
  }

  #grant({ seat, type, data }: Command, isPlaying: boolean): void {
    const player = this.#players.at(seat),
      { ready, team } = (data ?? {}) as { ready: boolean; team: string };
    if (!player) return;
    if (type === READY) player.ready = ready;
    else if (type === TEAM && !isPlaying && !player.teamFixed) {
      this.#move(player, team, [...this.#players]);
    }
  }

  /** Where a team is full, a bot changes places with a person. */
  #move(player: Seated, team: string, seated: readonly Seated[]): void {
    const members = seated.filter((it) => it.team === team);
    if (player.team === team) return;
    if (members.length >= this.#teamSize) {
      const bot = members.findLast((it) => it.bot && !it.teamFixed);
      if (!bot || player.bot) return;
      bot.team = player.team;
    }
    player.team = team;
  }
}

/** Whether a command is for the door, and not for `step`. */
export function isRequest({ type }: Command): boolean {
  return type === READY || type === TEAM;
}

function teamField(teams: readonly string[]): Fields[string] {
  return field.oneOf(...teams as [string, ...string[]]);
}
