import type { FrameData, SeatChange } from "../../engine/game/frame.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { CommandMessage, Input } from "../protocol/client_messages.ts";
import { CommandQueue } from "./command_queue.ts";
import { STATE_INTERVAL_MS } from "./downlink.ts";
import { InputBuffer } from "./input_buffer.ts";
import type { PlayerIdentity, ViolationKind } from "./room_options.ts";
import type { RoomContext, Session } from "./session.ts";

/** A player who is silent for this long is lost, and is sent nothing more until heard again. */
export const LOST_AFTER_MS = 2000;

/** A player's place in a room, which outlasts any one connection. Times are the room's. */
export class Seat {
  readonly index: number;
  readonly player: PlayerIdentity;
  readonly commands: CommandQueue;
  /** What plays it: a connection, or one of the server's own bots. */
  session: Pick<Session, "close"> | undefined;
  /** When it was last heard, or else reserved. */
  heardMs: number;
  /** Whether it has been given up, and waits only for a frame to say so. */
  leaving = false;
  #ready = false;
  #inputs: InputBuffer;
  #mismatchTick = 0;
  #countedTick = -Infinity;
  #reportedTick = 0;
  readonly #violations: Partial<Record<ViolationKind, number>> = {};
  readonly #room: RoomContext;
  readonly #world: Simulation;

  constructor(room: RoomContext, index: number, player: PlayerIdentity, nowMs: number) {
    this.index = index;
    this.player = player;
    this.commands = new CommandQueue(room.options.commandsPerSecond);
    this.heardMs = nowMs;
    this.#room = room;
    this.#world = room.history.world;
    this.#inputs = this.#newBuffer();
  }

  /** Whether the world has this player yet. */
  get joined(): boolean {
    return this.#world.players.has(this.index);
  }

  /** The Ack's `serverLastInputTick`. */
  get lastInputTick(): number {
    return this.#inputs.completeTo(this.#world.tick);
  }

  /** Hands the seat to a connection that has proven its address. */
  takeOver(session: Pick<Session, "close">): void {
    // A lost seat's return is counted when its frame says so.
    if (this.#world.players.at(this.index)?.connected) this.#room.counters.reconnects++;
    this.session?.close("replaced", "A newer connection took this seat.");
    this.session = session;
    // A new process counts its presses and commands afresh.
    this.#inputs = this.#newBuffer();
    this.commands.clear();
  }

  receiveInput({ seat, ready, newestTick, inputs }: Input): void {
    if (seat !== this.index) return this.violate("seat");
    this.#ready ||= ready;
    const { tick, match } = this.#world, { counters } = this.#room;
    counters.inputRedundancySum += inputs.length;
    if (inputs.length > 0) counters.inputMessages++;
    for (let i = 0; i < inputs.length; i++) {
      const isCopy = inputs[i] === inputs[i - 1];
      if (!isCopy && !match.rules.input.inRange(inputs[i])) return this.violate("range");
      const stored = this.#inputs.store(newestTick - inputs.length + 1 + i, inputs[i], tick);
      if (stored === "early") return this.violate("window");
      if (stored === "repeat") counters.repeatedInputs++;
    }
  }

  receiveCommand({ number, text }: CommandMessage, nowMs: number): void {
    const player = this.#world.players.at(this.index);
    if (player) this.commands.offer(number, text, player.commandCount, nowMs);
  }

  /** Counts a hash mismatch once, however often the client repeats it. */
  receiveMismatch(tick: number): void {
    const world = this.#world, sinceMs = (world.tick - this.#countedTick) * world.match.tickMs;
    // Each takes a State to mend, so more than that are made up, and must not flood the hooks.
    if (tick <= this.#mismatchTick || tick > world.tick || sinceMs < STATE_INTERVAL_MS) return;
    this.#mismatchTick = tick;
    this.#countedTick = world.tick;
    this.#room.counters.desyncs++;
    this.violate("desync");
  }

  /** Whether a report on the mismatch of `tick` is news. There is one for each counted mismatch. */
  acceptReport(tick: number): boolean {
    this.receiveMismatch(tick);
    if (tick !== this.#mismatchTick || tick === this.#reportedTick) return false;
    this.#reportedTick = tick;
    return true;
  }

  violate(kind: ViolationKind): void {
    const count = this.#violations[kind] = (this.#violations[kind] ?? 0) + 1;
    this.#room.counters.violations++;
    this.#room.listener.violated?.({ kind, seat: this.index, player: this.player.id, count });
  }

  /** The change that would bring the world's view of this seat up to date, if any. */
  pendingChange(nowMs: number): SeatChange | undefined {
    const seat = this.index, player = this.#world.players.at(seat);
    if (!player) {
      const isComing = this.session && !this.leaving && this.#world.phase !== "finished";
      return isComing ? { kind: "joined", seat, ...this.player } : undefined;
    }
    if (this.leaving) return { kind: "left", seat };
    const isHeard = nowMs - this.heardMs < LOST_AFTER_MS;
    if (player.connected && !isHeard) return { kind: "lost", seat };
    if (!player.connected && isHeard && this.session) return { kind: "back", seat };
    return this.#ready && !player.ready ? { kind: "ready", seat } : undefined;
  }

  /** Puts this seat's input into `frame`, which comes holding the last one. */
  fillInput(frame: FrameData): void {
    const world = this.#world, player = world.players.at(this.index);
    if (!player) return;
    const { input, schema } = world.match.rules, { counters, options } = this.#room;
    const at = this.index * input.size;
    let arrived = this.#inputs.take(world.tick + 1, frame.inputs, at);
    if (arrived && schema.checkInput?.(input.view(frame.inputs, at), player, world) === false) {
      arrived = false;
      frame.inputs.set(
        world.block.words.subarray(world.inputAt(this.index)).subarray(0, input.size),
        at,
      );
      input.hold(frame.inputs, at);
      this.violate("check");
    }
    frame.missed[this.index] = arrived ? 0 : 1;
    if (!arrived && player.missedTicks >= options.holdTicks) input.release(frame.inputs, at);
    if (!player.connected) return;
    counters.inputs++;
    if (!arrived) counters.missedInputs++;
  }

  #newBuffer(): InputBuffer {
    return new InputBuffer(this.#world.match.rules.input, this.#world.match.tickMs);
  }
}
