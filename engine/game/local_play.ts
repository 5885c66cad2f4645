import { Random } from "../math/random.ts";
import { asStored } from "../state/text.ts";
import type { Bot, Schema, World } from "./contract.ts";
import { checkCommand, type FrameData, MAX_JOIN_DATA_BYTES, MAX_NAME_BYTES } from "./frame.ts";
import type { Controls, InputSchema } from "./input_schema.ts";
import type { Match } from "./match.ts";
import type { Simulation } from "./simulation.ts";

/** Commands that one seat may have waiting for the next tick. */
const MAX_WAITING_COMMANDS = 64;

/** Who takes a seat in a match that has no server. */
export interface LocalPlayerOptions {
  /** "Player 1" and so on by default. */
  readonly name?: string;
  /** What a backend would put in the player's admission. */
  readonly data?: string;
  /** Whether the player is ready from the start. True by default. */
  readonly ready?: boolean;
}

/** The hands of one player at this machine. What they do goes into the next tick. */
export interface LocalPlayer<T extends Schema = Schema> {
  /** The player's seat. */
  readonly seat: number;
  /** Sets input fields, which stay as they are until they are set again. */
  setInput(controls: Controls<T["input"]>): void;
  /** Sends a command. False if too many are waiting. */
  sendCommand(text: string): boolean;
  /** Says that the player is ready for the match to start. */
  setReady(): void;
  /** Gives up the seat. */
  leave(): void;
}

/**
 * A match whose players and bots are all in this process: it makes the frames that a server would,
 * one for each call. It has no clock, and the same calls give the same match.
 */
export class LocalPlay {
  readonly world: Simulation;
  /** The frame that was made last. */
  readonly frame: FrameData;
  readonly #seats: (LocalSeat | undefined)[];
  #joinCount = 0;

  constructor(match: Match) {
    this.world = match.createWorld();
    this.frame = match.rules.createFrame();
    this.#seats = Array.from({ length: match.rules.maxPlayers }, () => undefined);
  }

  /** Takes the lowest free seat. Throws if there is none. */
  addPlayer(options: LocalPlayerOptions = {}): LocalPlayer {
    return this.#take("Player", options);
  }

  /** Seats a bot: the game's own, unless another is given. */
  addBot(options: LocalPlayerOptions = {}, bot: Bot = this.world.match.rules.bot): LocalPlayer {
    const player = this.#take("Bot", options);
    player.bot = bot({
      seat: player.seat,
      random: new Random(this.world.seed + this.#joinCount),
      setInput: (controls) => player.setInput(controls),
      sendCommand: (text) => player.sendCommand(text),
    });
    return player;
  }

  /** Lets the bots look at the world, and fills {@linkcode frame} for its next tick. */
  prepare(): FrameData {
    const { world, frame } = this, seats = this.#seats;
    world.repeatInto(frame);
    for (let i = 0; i < seats.length; i++) if (seats[i]?.fill(world, frame)) seats[i] = undefined;
    return frame;
  }

  /** Makes one tick. */
  step(): void {
    this.world.advance(this.prepare());
  }

  #take(title: string, options: LocalPlayerOptions): LocalSeat {
    const { name: game, maxPlayers, input } = this.world.match.rules;
    const seat = this.#seats.indexOf(undefined);
    if (seat < 0) throw new RangeError(`All ${maxPlayers} seats of ${game} are taken.`);
    const { name = `${title} ${seat + 1}`, data = "", ready = true } = options;
    const who = {
      id: `local-${++this.#joinCount}`,
      name: asStored(name, MAX_NAME_BYTES),
      data: asStored(data, MAX_JOIN_DATA_BYTES),
    };
    const player = this.#seats[seat] = new LocalSeat(seat, who, input);
    if (ready) player.setReady();
    return player;
  }
}

interface Identity {
  readonly id: string;
  readonly name: string;
  readonly data: string;
}

class LocalSeat implements LocalPlayer {
  readonly seat: number;
  bot: ((world: World) => void) | undefined;
  #ready = false;
  #leaving = false;
  readonly #who: Identity;
  readonly #input: InputSchema;
  readonly #words: Int32Array;
  readonly #wordsBefore: Int32Array;
  readonly #commands: string[] = [];

  constructor(seat: number, who: Identity, input: InputSchema) {
    this.seat = seat;
    this.#who = who;
    this.#input = input;
    this.#words = new Int32Array(input.size);
    this.#wordsBefore = new Int32Array(input.size);
  }

  setInput(controls: Controls): void {
    this.#input.apply(controls, this.#words, 0);
  }

  sendCommand(text: string): boolean {
    checkCommand(text);
    if (this.#leaving || this.#commands.length === MAX_WAITING_COMMANDS) return false;
    this.#commands.push(text);
    return true;
  }

  setReady(): void {
    this.#ready = true;
  }

  leave(): void {
    this.#leaving = true;
  }

  /** Adds this seat's part to `frame`. True once the seat is free. */
  fill(world: Simulation, frame: FrameData): boolean {
    const { seat } = this, player = world.players.at(seat);
    if (this.#leaving) {
      if (player) frame.changes.push({ kind: "left", seat });
      return true;
    }
    if (!player) {
      // As on a server, a player's first input and commands follow the tick on which they join.
      frame.changes.push({ kind: "joined", seat, ...this.#who });
      return false;
    }
    if (this.#ready && !player.ready) frame.changes.push({ kind: "ready", seat });
    this.bot?.(world);
    while (this.#commands.length > 0) frame.commands.push({ seat, text: this.#commands.shift()! });
    this.#input.resolve(this.#words, this.#wordsBefore, frame.inputs, seat * this.#input.size);
    for (let i = 0; i < this.#input.size; i++) this.#wordsBefore[i] = this.#words[i];
    return false;
  }
}
