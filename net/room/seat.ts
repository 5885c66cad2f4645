import type { QueuedCommand } from "../../engine/game/commands.ts";
import type { PlayerIdentity } from "../../engine/game/frame.ts";
import type { Occupant } from "../../engine/game/frame_maker.ts";
import type { PlayerFields } from "../../engine/game/seating.ts";
import type { Row } from "../../engine/state/table.ts";
import type { CommandMessage, Input, TypedCommandMessage } from "../protocol/client_messages.ts";
import type { CloseReason } from "../protocol/close.ts";
import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { CommandQueue } from "./command_queue.ts";
import type { RoomContext } from "./context.ts";
import { InputBuffer } from "./input_buffer.ts";
import type { ViolationKind } from "./listener.ts";
import type { RoomWorld } from "./room_world.ts";
import { STATE_INTERVAL_MS } from "./state_feed.ts";

/** A player who is silent for this long is lost, and is sent nothing more until heard again. */
export const LOST_AFTER_MS = 2000;
/** Time for a client with a new ticket to prove its address: two round trips on any link. */
const GRACE_MS = 3000;

/** A seat, as its owner gives it to a player. */
export interface SeatGrant {
  readonly index: number;
  readonly player: PlayerIdentity;
  /** Rises with each grant in a room, also of the same seat to the same player. */
  readonly serial: number;
  /** The name that others see, if it is not the player's as a world holds it. */
  readonly shownName?: string;
  /** Whether an admission gave that name, so that the player cannot change it. */
  readonly isNameFixed?: boolean;
}

interface Closable {
  close(reason: CloseReason, detail: string): void;
}

/** A player's stay in a seat, which outlasts any one connection. Times are the room's. */
export class Seat implements Occupant {
  readonly index: number;
  readonly player: PlayerIdentity;
  readonly commands: QueuedCommand[];
  joined = false;
  connected: boolean | undefined;
  ready = false;
  /** When it was last heard, or else granted. */
  heardMs: number;
  /** When it was last granted again. */
  #grantedMs = -Infinity;
  #serial: number;
  /** The newest grant whose lapse the seat's owner has been told of. */
  #lapsedSerial = -1;
  #connection: Closable | undefined;
  #inputs: InputBuffer;
  #mismatchTick = 0;
  #countedTick = -Infinity;
  /** The counted mismatches that await a report. The next can be counted just before one comes. */
  #unreportedTicks: number[] = [];
  readonly #commandQueue: CommandQueue;
  readonly #violations: Partial<Record<ViolationKind, number>> = {};
  readonly #room: RoomContext;
  readonly #world: RoomWorld;

  constructor(room: RoomContext, { index, player, serial }: SeatGrant, nowMs: number) {
    this.index = index;
    this.player = player;
    this.heardMs = nowMs;
    this.#serial = serial;
    this.#room = room;
    this.#world = room.history.world;
    this.#inputs = this.#newBuffer();
    this.#commandQueue = new CommandQueue(room.options.commandsPerSecond);
    this.commands = this.#commandQueue.waiting;
  }

  /** Whether the world still has the player who sat here before. */
  get awaitsVacancy(): boolean {
    return !this.joined && this.#world.seating.players.has(this.index);
  }

  /** The Ack's `serverLastInputTick`. */
  get lastInputTick(): number {
    return this.#inputs.completeTo(this.#world.tick);
  }

  /** Takes a newer grant to the same player. */
  renew(serial: number, nowMs: number): void {
    this.#serial = serial;
    if (!this.joined) this.heardMs = nowMs;
    else this.#grantedMs = nowMs;
  }

  /** Tells the seat's owner, once, that the player has gone. */
  lapse(): void {
    if (this.#lapsedSerial === this.#serial) return;
    this.#lapsedSerial = this.#serial;
    this.#room.listener.lapsed?.({ index: this.index, serial: this.#serial });
  }

  /** Brings the occupant up to the moment at which a frame is made. */
  update(nowMs: number): void {
    const mayPlay = this.#connection && (this.joined || !this.#world.isFinished);
    this.connected = nowMs - this.heardMs >= LOST_AFTER_MS ? false : mayPlay ? true : undefined;
  }

  /** Whether its player has been silent for longer than a seat is kept. */
  isExpired(nowMs: number): boolean {
    const { keepSeatMs, ticketMs } = this.#room.options;
    if (!this.joined) return nowMs - this.heardMs > ticketMs;
    // A ticket that is granted as the time runs out gets its chance, but no run of them adds more.
    const dueMs = this.heardMs + keepSeatMs;
    return nowMs > Math.min(Math.max(dueMs, this.#grantedMs + GRACE_MS), dueMs + GRACE_MS);
  }

  /** Hands the seat to a connection that has proven its address. */
  takeOver(connection: Closable): void {
    // A lost seat's return is counted when its frame says so.
    if (this.#seated?.connected) this.#room.counters.reconnects++;
    this.#connection?.close("replaced", "A newer connection took this seat.");
    this.#connection = connection;
    // A new process counts its presses and commands afresh.
    this.#inputs = this.#newBuffer();
    this.#commandQueue.clear();
  }

  receiveInput({ seat, ready, newestTick, inputs }: Input): void {
    if (seat !== this.index) return this.violate("seat");
    this.ready ||= ready;
    const { tick, seating } = this.#world, { counters } = this.#room;
    counters.inputRedundancySum += inputs.length;
    if (inputs.length > 0) counters.inputMessages++;
    for (let i = 0; i < inputs.length; i++) {
      const isCopy = inputs[i] === inputs[i - 1];
      if (!isCopy && !seating.inputFormat.inRange(inputs[i])) return this.violate("range");
      const stored = this.#inputs.store(newestTick - inputs.length + 1 + i, inputs[i], tick);
      if (stored === "early") return this.violate("window");
      if (stored === "repeat") counters.repeatedInputs++;
    }
  }

  receiveCommand(message: CommandMessage | TypedCommandMessage, nowMs: number): void {
    const player = this.#seated, { tick, tickMs } = this.#world;
    if (!player) return;
    const command = message.type === "command" ? { body: { text: message.text }, tick } : message;
    // Like an input, it is held for its tick only so long. An honest client sends it again.
    if ((command.tick - tick) * tickMs > INPUT_WINDOW_MS) return;
    this.#commandQueue.offer(message.number, command, player.commandCount, nowMs);
  }

  /** Counts a hash mismatch once, however often the client repeats it. */
  receiveMismatch(tick: number): void {
    const world = this.#world, sinceMs = (world.tick - this.#countedTick) * world.tickMs;
    // Each takes a State to mend, so more than that are made up, and must not flood the hooks.
    if (tick <= this.#mismatchTick || tick > world.tick || sinceMs < STATE_INTERVAL_MS) return;
    this.#mismatchTick = tick;
    this.#countedTick = world.tick;
    this.#unreportedTicks = [...this.#unreportedTicks.slice(-1), tick];
    this.#room.counters.desyncs++;
    this.violate("desync");
  }

  /** Whether a report on the mismatch of `tick` is news. There is one for each counted mismatch. */
  acceptReport(tick: number): boolean {
    this.receiveMismatch(tick);
    const isNews = this.#unreportedTicks.includes(tick);
    this.#unreportedTicks = this.#unreportedTicks.filter((it) => it !== tick);
    return isNews;
  }

  violate(kind: ViolationKind): void {
    const count = this.#violations[kind] = (this.#violations[kind] ?? 0) + 1;
    this.#room.counters.violations++;
    this.#room.listener.violated?.({ kind, seat: this.index, player: this.player.id, count });
  }

  takeInput(tick: number, words: Int32Array, at: number): boolean {
    const arrived = this.inputFor(tick, words, at);
    if (this.#seated!.connected) this.#room.counters.inputs++;
    if (!arrived) this.#countMiss();
    return arrived;
  }

  inputRejected(): void {
    this.#countMiss();
    this.violate("check");
  }

  /** Takes the next command of a player who needs no numbers for them. False if it must wait. */
  protected queueCommand(command: QueuedCommand, nowMs: number): boolean {
    return this.joined && this.#commandQueue.push(command, nowMs);
  }

  protected inputFor(tick: number, words: Int32Array, at: number): boolean {
    return this.#inputs.take(tick, words, at);
  }

  /** The world's row for this player, once there is one. */
  get #seated(): Row<PlayerFields> | undefined {
    return this.joined ? this.#world.seating.players.at(this.index) : undefined;
  }

  #countMiss(): void {
    if (this.#seated!.connected) this.#room.counters.missedInputs++;
  }

  #newBuffer(): InputBuffer {
    return new InputBuffer(this.#world.seating.inputFormat, this.#world.tickMs);
  }
}
