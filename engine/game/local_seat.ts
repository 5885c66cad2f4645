import { mix } from "../state/block.ts";
import { keyOf } from "../views/secret.ts";
import { worldSeenBy } from "../views/sights.ts";
import { type BotHands, driveBot } from "./bot_driver.ts";
import { MAX_PENDING_COMMANDS } from "./command_format.ts";
import type { QueuedCommand } from "./commands.ts";
import type { Bot } from "./contract.ts";
import { READY } from "./door.ts";
import type { PlayerIdentity } from "./frame.ts";
import type { Occupant } from "./frame_maker.ts";
import type { LagStamper, PictureTime } from "./input_lag.ts";
import type { Controls } from "./input_schema.ts";
import type { Simulation } from "./simulation.ts";

/** A player or a bot in the process that makes the frames. What it does goes into the next one. */
export class LocalSeat implements Occupant, BotHands {
  readonly seat: number;
  readonly player: PlayerIdentity;
  readonly commands: QueuedCommand[] = [];
  joined = false;
  connected = true;
  /** While this is set, frames keep the player ready, also if the game takes that back. */
  ready = false;
  standIn: LocalSeat | undefined;
  readonly #world: Simulation;
  readonly #words: Int32Array;
  readonly #wordsBefore: Int32Array;
  readonly #stamper: LagStamper | undefined;
  #showBot: ((world: Simulation) => void) | undefined;

  constructor(world: Simulation, seat: number, player: PlayerIdentity) {
    this.seat = seat;
    this.player = player;
    this.#world = world;
    this.#words = new Int32Array(world.inputFormat.size);
    this.#wordsBefore = new Int32Array(world.inputFormat.size);
    this.#stamper = world.inputFormat.lag?.createStamper(world.inputFormat);
  }

  /** Hands the seat to a bot. It looks at the world that frames are made for, as a player may. */
  attach(bot: Bot, seed: number): void {
    const { rules, secret } = this.#world.match;
    // From the seed alone, anyone could work out where a bot goes in the fog.
    const random = rules.createRandom(secret ? keyOf(secret).reduce(mix, seed) : seed);
    this.#showBot = driveBot(bot, { seat: this.seat, hands: this, random });
  }

  /** Lets its bot, if it has one, look at the world. Call it before each frame is made. */
  think(): void {
    if (this.joined) this.#showBot?.(worldSeenBy(this.#world, this.seat));
  }

  /** The game's bot, to play `seat` in place of a player who is lost. Throws what `bot` throws. */
  static standIn(world: Simulation, seat: number): LocalSeat {
    const standIn = new LocalSeat(world, seat, { id: "", name: "", data: "", isBot: true });
    standIn.joined = true;
    standIn.attach(world.match.rules.bot, world.seed + world.tick + seat);
    return standIn;
  }

  /** Says, once, whether the player is ready. Only a game that declares `room` can hear a no. */
  setReady(ready: boolean): void {
    this.ready = ready && !this.#world.seating.door;
    if (this.#world.seating.door) this.sendCommand(READY, { ready });
  }

  setInput(controls: Controls): void {
    this.#world.match.rules.input.apply(controls, this.#words, 0);
  }

  /** Notes which picture the controls answer, for lag compensation. A bot sees none. */
  watch(picture: PictureTime): void {
    if (!this.#showBot) this.#stamper?.watch(this.#words, picture);
  }

  sendCommand(textOrType: string, data?: unknown): boolean {
    const body = this.#world.inputFormat.commands.check(textOrType, data);
    return this.commands.length < MAX_PENDING_COMMANDS && this.commands.push({ body, tick: 0 }) > 0;
  }

  takeInput(tick: number, words: Int32Array, at: number): boolean {
    const sampled = this.#stamper?.stamp(this.#words, tick, this.#world.match.tickMs) ??
      this.#words;
    const before = this.#wordsBefore;
    this.#world.inputFormat.resolve(sampled, before, words, at);
    for (let i = 0; i < sampled.length; i++) before[i] = sampled[i];
    return true;
  }
}
