import type { QueuedCommand } from "../../engine/game/commands.ts";
import type { PlayerIdentity } from "../../engine/game/frame.ts";
import type { Occupant } from "../../engine/game/frame_maker.ts";
import type { PlayerFields } from "../../engine/game/seating.ts";
import type { Row } from "../../engine/state/table.ts";
import type { CommandMessage, Input, TypedCommandMessage } from "../protocol/client_messages.ts";
import type { CloseReason } from "../protocol/close.ts";
import type { Intent } from "../protocol/intent_message.ts";
import { INPUT_WINDOW_MS } from "../protocol/limits.ts";
import { NO_WISHES, type Wishes } from "../protocol/presence.ts";
import { BotHands } from "./bot_hands.ts";
import { CommandQueue } from "./command_queue.ts";
import type { RoomContext } from "./context.ts";
import { InputBuffer } from "./input_buffer.ts";
import type { ViolationKind } from "./listener.ts";
import { MismatchTally } from "./mismatch_tally.ts";
import { Nameplate } from "./nameplate.ts";
import type { RoomWorld } from "./room_world.ts";
import { Tenure } from "./tenure.ts";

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
  player: PlayerIdentity;
  /** That of its newest grant. */
  serial: number;
  readonly nameplate: Nameplate;
  readonly tenure: Tenure;
  readonly commands: QueuedCommand[];
  joined = false;
  connected: boolean | undefined;
  ready = false;
  standIn: BotHands | undefined;
  /** Whether its client speaks presence. That is not known of a player yet to return to a restore. */
  hasPresence: boolean | undefined;
  wishes: Wishes = NO_WISHES;
  protected readonly world: RoomWorld;
  protected readonly commandQueue: CommandQueue;
  /** The newest grant whose lapse the seat's owner has been told of. */
  #lapsedSerial = -1;
  #draftedTick = 0;
  #connection: Closable | undefined;
  #inputs: InputBuffer;
  readonly #mismatches = new MismatchTally();
  readonly #violations: Partial<Record<ViolationKind, number>> = {};
  readonly #room: RoomContext;

  constructor(room: RoomContext, grant: SeatGrant, nowMs: number) {
    const { index, player, serial, shownName = player.name, isNameFixed } = grant;
    this.index = index;
    this.player = player;
    this.serial = serial;
    this.nameplate = new Nameplate(room.nextKey(), shownName, isNameFixed);
    this.world = room.history.world;
    this.commandQueue = new CommandQueue(room.options.commandsPerSecond);
    this.commands = this.commandQueue.waiting;
    this.tenure = new Tenure(room.options, nowMs);
    this.#room = room;
    this.#inputs = this.#newBuffer();
  }

  /** The world's row for this player, once there is one. */
  get row(): Row<PlayerFields> | undefined {
    return this.joined ? this.world.seating.players.at(this.index) : undefined;
  }

  /** Whether it is more than an unused ticket. */
  get isTaken(): boolean {
    return this.joined || this.tenure.wasHeard;
  }

  /** Whether the world still has the player who sat here before. */
  get awaitsVacancy(): boolean {
    return !this.joined && this.world.seating.players.has(this.index);
  }

  /** The Ack's `serverLastInputTick`. */
  get lastInputTick(): number {
    return this.#inputs.completeTo(this.world.tick);
  }

  /** Whether a vote should wait for its player. */
  mayStillVote(nowMs: number): boolean {
    return this.hasPresence !== false && this.tenure.isAwaited(nowMs);
  }

  /** Takes a newer grant to the same player. */
  renew(
    { serial, player, shownName, isNameFixed }: SeatGrant,
    isReturn: boolean,
    nowMs: number,
  ): void {
    // A return brings the name of the first join, which is news only to a restored room.
    if (!isReturn || isNameFixed || this.hasPresence === undefined) {
      this.nameplate.reset(shownName ?? this.nameplate.name, isNameFixed);
    }
    if (!this.player.data) this.player = { ...this.player, data: player.data };
    this.serial = serial;
    this.tenure.renew(this.joined, nowMs);
  }

  /** Takes the goodbye of a client that had the grant of `serial`. It voids no newer one. */
  quit(serial: number): void {
    if (serial === this.serial) this.lapse();
    else this.tenure.hasQuit = true;
  }

  /** Tells the seat's owner, once, that the player has gone. */
  lapse(): void {
    if (this.#lapsedSerial === this.serial) return;
    this.#lapsedSerial = this.serial;
    this.#room.listener.lapsed?.({ index: this.index, serial: this.serial });
  }

  /** Brings the occupant up to the moment at which a frame is made. */
  update(nowMs: number): void {
    this.#draftedTick = this.world.tick + 1;
    const mayPlay = this.tenure.wasHeard && (this.joined || !this.world.isFinished);
    this.connected = this.tenure.isSilent(nowMs) ? false : mayPlay ? true : undefined;
    this.standIn?.update(nowMs);
  }

  /** Has the game's bot look at the world, if it stands in here. Throws what that throws. */
  think(): void {
    if (this.row?.connected ?? true) return this.standIn = undefined;
    const { commandsPerSecond } = this.#room.options;
    this.standIn ??= new BotHands(
      this.world.standIn(this.index),
      new CommandQueue(commandsPerSecond),
    );
    this.standIn.think();
  }

  isExpired(nowMs: number): boolean {
    return this.tenure.isExpired(this.joined, nowMs);
  }

  /** Hands the seat to a connection that has proven its address. */
  takeOver(connection: Closable): void {
    // A lost seat's return is counted when its frame says so.
    if (this.row?.connected) this.#room.counters.reconnects++;
    this.#connection?.close("replaced", "A newer connection took this seat.");
    this.#connection = connection;
    this.tenure.hasQuit = false;
    // A new process counts its presses and commands afresh.
    this.#inputs = this.#newBuffer();
    this.#room.history.hints?.restart(this.index);
    this.commandQueue.clear();
  }

  receiveInput({ ready, newestTick, inputs }: Input): void {
    const { tick, seating } = this.world, { counters, history } = this.#room;
    // Behind a door it is a request, since a flag would at once undo the game's `unready`.
    this.ready ||= ready && !seating.door;
    counters.inputRedundancySum += inputs.length;
    if (inputs.length > 0) counters.inputMessages++;
    for (let i = 0; i < inputs.length; i++) {
      const isCopy = inputs[i] === inputs[i - 1];
      if (!isCopy && !seating.inputFormat.inRange(inputs[i])) return this.violate("range");
      const inputTick = newestTick - inputs.length + 1 + i;
      const stored = this.#inputs.store(inputTick, inputs[i], tick);
      if (stored === "stored" && this.joined) history.hints?.post(this.index, inputTick, inputs[i]);
      if (stored === "early") return this.violate("window");
      if (stored === "repeat") counters.repeatedInputs++;
    }
  }

  receiveIntent({ tick, input }: Intent): void {
    if (!this.world.seating.inputFormat.inRange(input)) return this.violate("range");
    this.#room.history.hints?.postIntent(this.index, tick, input);
  }

  receiveCommand(message: CommandMessage | TypedCommandMessage, nowMs: number): void {
    const player = this.row, { tick, tickMs } = this.world;
    // A frame that waits for a second attempt has commands that are neither queued nor counted.
    if (!player || tick < this.#draftedTick) return;
    const command = message.type === "command" ? { body: { text: message.text }, tick } : message;
    // Like an input, it is held for its tick only so long. An honest client sends it again.
    if ((command.tick - tick) * tickMs > INPUT_WINDOW_MS) return;
    this.commandQueue.offer(message.number, command, player.commandCount, nowMs);
  }

  /** Counts a hash mismatch once, however often the client repeats it. */
  receiveMismatch(tick: number): void {
    if (!this.#mismatches.count(tick, this.world)) return;
    this.#room.counters.desyncs++;
    this.violate("desync");
  }

  /** Whether a report on the mismatch of `tick` is news. There is one for each counted mismatch. */
  acceptReport(tick: number): boolean {
    this.receiveMismatch(tick);
    return this.#mismatches.takeReport(tick);
  }

  violate(kind: ViolationKind): void {
    const count = this.#violations[kind] = (this.#violations[kind] ?? 0) + 1;
    this.#room.counters.violations++;
    this.#room.listener.violated?.({ kind, seat: this.index, player: this.player.id, count });
  }

  takeInput(tick: number, words: Int32Array, at: number): boolean {
    const arrived = this.inputFor(tick, words, at);
    if (this.row!.connected) this.#room.counters.inputs++;
    if (!arrived) this.#countMiss();
    return arrived;
  }

  inputRejected(): void {
    this.#countMiss();
    this.violate("check");
  }

  protected inputFor(tick: number, words: Int32Array, at: number): boolean {
    return this.#inputs.take(tick, words, at);
  }

  #countMiss(): void {
    if (this.row!.connected) this.#room.counters.missedInputs++;
  }

  #newBuffer(): InputBuffer {
    return new InputBuffer(this.world.seating.inputFormat, this.world.tickMs);
  }
}
