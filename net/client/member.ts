import { READY, TEAM } from "../../engine/game/door.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { type LocalJoin, MAX_NAME_LENGTH } from "../protocol/join.ts";
import { CommandOutbox } from "./command_outbox.ts";
import { InputQueue } from "./input_queue.ts";
import type { PlayerOptions, SeatedPlayer } from "./seated_player.ts";

/** The seat of a player who has none. */
export const NO_SEAT = -1;

/** What a member needs of its party. */
export interface Company {
  readonly newestTick: number;
  renames: number;
  drop(member: Member): Promise<void>;
}

/** One of the players at a client: their controls, their commands and what they wish for. */
export class Member implements SeatedPlayer {
  seat = NO_SEAT;
  /** Set for good once the player is out of the party, though the server may not know yet. */
  hasLeft = false;
  /** The Input's flag, by which a game with no door hears that the player is ready. */
  ready = false;
  /** The name that was set in play. */
  wishedName: string | undefined;
  /** Whether presence has listed the player in this seat. */
  isListed = false;
  /** The first tick that counts in the totals, for one who came later than the client. */
  countFromTick = 0;
  /** When a datagram last left without this player's input. */
  idleMs: number | undefined;
  readonly inputs: InputQueue;
  readonly commands = new CommandOutbox();
  readonly options: PlayerOptions;
  readonly #rules: Rules;
  readonly #party: Company;
  #team: string | undefined;

  /** Throws on a team that the game does not have. */
  constructor(rules: Rules, party: Company, options: PlayerOptions) {
    const { team } = this.options = options;
    if (team !== undefined) checkTeam(rules, team);
    this.inputs = new InputQueue(rules.input);
    this.#rules = rules;
    this.#party = party;
    this.#team = team;
  }

  /** Who the player is now, for a join as a newcomer. */
  get entrant(): Pick<LocalJoin, "name" | "team"> {
    return { name: this.wishedName ?? this.options.name, team: this.#team };
  }

  setInput(controls: Controls): void {
    this.inputs.set(controls);
  }

  sendCommand(textOrType: string, data?: unknown): boolean {
    if (this.hasLeft) return false;
    const body = this.#rules.input.commands.check(textOrType, data);
    return this.commands.push(body, this.#party.newestTick + 1);
  }

  /** Anything but `false` is a yes, since a handler of clicks is called with an event. */
  setReady(answer?: unknown): void {
    const ready = answer !== false;
    if (!this.#rules.door) this.ready = ready;
    else this.#request(READY, "ready", ready);
  }

  chooseTeam(team: unknown): void {
    checkTeam(this.#rules, team);
    this.#team = team as string;
    this.#request(TEAM, "team", team);
  }

  setName(name: string): void {
    if (typeof name !== "string") throw new TypeError(`A name is text, not ${name}.`);
    const wished = name.slice(0, MAX_NAME_LENGTH);
    if (wished !== this.wishedName) this.#party.renames++;
    this.wishedName = wished;
  }

  leave(): Promise<void> {
    return this.#party.drop(this);
  }

  /** A page may ask on every drawn frame, so a request that is on its way is not made again. */
  #request(type: string, field: string, value: unknown): void {
    const waiting = this.commands.newestWaiting(type) as Record<string, unknown> | undefined;
    if (waiting?.[field] !== value) this.sendCommand(type, { [field]: value });
  }
}

/** Throws unless the game has this team. */
function checkTeam({ door, input, name }: Rules, team: unknown): void {
  if (!door?.spec.teams) throw new RangeError(`${name} has no teams, so none is "${team}".`);
  input.commands.checkTyped(TEAM, { team });
}
