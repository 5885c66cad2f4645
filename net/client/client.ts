import type { Game, Schema, World } from "../../engine/game/contract.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import { Match } from "../../engine/game/match.ts";
import { type Rules, rulesOf } from "../../engine/game/rules.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import { readServerMessages, type ServerMessage } from "../protocol/server_messages.ts";
import type { Ticket } from "../protocol/ticket.ts";
import { CommandOutbox } from "./command_outbox.ts";
import type { ClientContext, TickObserver } from "./context.ts";
import { Emitter } from "./emitter.ts";
import { InputQueue } from "./input_queue.ts";
import { Lateness } from "./lateness.ts";
import type { ClientNotices, ClientStatus, Closed } from "./notices.ts";
import { type ClientOptions, resolveOptions } from "./options.ts";
import { Playout } from "./playout.ts";
import { Progress } from "./progress.ts";
import { OwnRunner, type Runner } from "./runner.ts";
import type { Seated } from "./seated.ts";
import { Sender } from "./sender.ts";
import { type ClientSession, networkStatsOf } from "./session.ts";
import { ClientTotals, type Download, type NetworkStats } from "./stats.ts";
import { Timeline } from "./timeline.ts";
import { Uplink } from "./uplink.ts";

/** After this long without an Ack the client is `reconnecting`, though its session may yet revive. */
const SILENCE_MS = 1000;
/** After this much more, the session may be gone, and it wants a new ticket. */
const REVIVAL_MS = 500;
/** A new ticket gets this long to show that it works, for two round trips of any length. */
const TICKET_TRIAL_MS = 3000;
/** A hair, so that the clocks have surely passed what they were waiting for. */
const WAKE_LATE_MS = 0.05;

/**
 * One player's end of a match, with no I/O of its own: its caller brings tickets, datagrams and the
 * time, and it sends through the function that came with the ticket.
 */
export class Client<T extends Schema = Schema> implements Seated<T> {
  readonly game: Game<T>;
  readonly totals: Readonly<ClientTotals>;
  status: ClientStatus = "connecting";
  closed: Closed | undefined;
  /** When {@linkcode update} next has something to do. Calling it more often is fine. */
  wakeAtMs = 0;
  /** Called for each epoch of a match. A shared runner serves only lockstep, with nothing drawn. */
  createRunner = ({ config }: Ticket): Runner => new OwnRunner(new Match(this.game, config));
  /** Replaces the portable ChaCha20-Poly1305, from the next ticket on. */
  cipher: CipherFactory | undefined;
  readonly #rules: Rules;
  readonly #context: ClientContext;
  readonly #sender: Sender;
  readonly #lateness = new Lateness();
  #session: ClientSession | undefined;
  /** The last timeline that had a world. It is drawn until a new epoch's State has come. */
  #shown: Timeline | undefined;
  #clockMs: number | undefined;
  #updatedMs = 0;
  #ticketWantedMs = -Infinity;
  #wasLive = false;
  #isReturning = false;
  #progress = new Progress();

  constructor(game: Game<T>, options: Partial<ClientOptions> = {}, cipher?: CipherFactory) {
    this.game = game;
    this.#rules = rulesOf(game);
    this.cipher = cipher;
    const inputs = new InputQueue(this.#rules.input), commands = new CommandOutbox();
    const notices = new Emitter<ClientNotices>();
    const totals = new ClientTotals();
    this.totals = totals;
    this.#context = {
      inputs,
      commands,
      totals,
      notices,
      options: resolveOptions(options),
      unsoundStates: 0,
      observer: undefined,
    };
    this.#sender = new Sender(inputs, commands);
    notices.on("repair", ({ tick, differences }) => {
      this.#sender.report({ type: "desyncReport", mismatchTick: tick, differences });
    });
  }

  get options(): ClientOptions {
    return this.#context.options;
  }

  /** Whether it is waiting to hear a server. */
  get isAway(): boolean {
    return this.status === "connecting" || this.status === "reconnecting";
  }

  /** How often a world of its own has not had the server's hash. */
  get mismatches(): number {
    return this.totals.desyncs + this.#context.unsoundStates;
  }

  get seat(): number | undefined {
    return this.#session?.uplink.ticket.seat;
  }

  get world(): World<T> | undefined {
    return this.#shown?.shown as World<T> | undefined;
  }

  get previous(): World<T> | undefined {
    return this.#shown?.previous as World<T> | undefined;
  }

  get confirmed(): World<T> | undefined {
    return this.#shown?.confirmed.world as World<T> | undefined;
  }

  get fraction(): number {
    return this.#session?.playout.fraction ?? 1;
  }

  get progress(): number {
    if (this.status === "live") return 1;
    const confirmed = this.closed ? undefined : this.#session?.timeline.confirmed;
    if (confirmed?.needsState) return Progress.ofDownload(confirmed.states.progress);
    return this.status === "catching-up" ? this.#progress.ofBacklog : 0;
  }

  get download(): Download | undefined {
    return this.closed ? undefined : this.#session?.timeline.confirmed.states.download;
  }

  get network(): NetworkStats {
    return networkStatsOf(this.#session, this.status === "live");
  }

  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void {
    return this.#context.notices.on(name, listener as never);
  }

  /** Sets the one observer of its ticks, or with `undefined` removes it. It outlasts reconnects. */
  observe(observer: TickObserver | undefined): void {
    this.#context.observer = observer;
  }

  configure(changes: Partial<ClientOptions>): void {
    const { mode } = this.options;
    this.#context.options = resolveOptions(changes, this.options);
    if (this.status === "live" && this.options.mode !== mode) {
      this.#session!.playout.start(this.#clockMs!);
    }
  }

  setInput(controls: Controls<T["input"]>): void {
    this.#context.inputs.set(controls);
  }

  sendCommand(textOrType: string, data?: unknown): boolean {
    if (this.status === "closed") return false;
    const { inputs, commands } = this.#context;
    return commands.push(this.#rules.input.commands.check(textOrType, data), inputs.newestTick + 1);
  }

  setReady(): void {
    this.#sender.ready = true;
  }

  /** Whether the caller should join, with the resume token if it has one, and call `connect`. */
  needsTicket(nowMs: number): boolean {
    return this.isAway && nowMs >= this.#ticketWantedMs;
  }

  /**
   * Plays on `ticket` from here on, or returns false. One from an earlier epoch is ignored, and a
   * session that has revived since the join began gives way only to a later epoch.
   */
  connect(ticket: Ticket, send: (datagram: Uint8Array) => void, nowMs: number): boolean {
    const { totals, inputs, commands } = this.#context, old = this.#session?.uplink.ticket;
    const isSameMatch = old?.match === ticket.match;
    const leastEpoch = isSameMatch ? old.epoch + (this.isAway ? 0 : 1) : 0;
    if (this.status === "closed" || ticket.epoch < leastEpoch) return false;
    const isSameSeat = isSameMatch && old.seat === ticket.seat && ticket.seatKept !== false;
    if (!isSameSeat) commands.restart();
    if (ticket.seatKept === false && (this.#wasLive || !old)) totals.seatsLost++;
    if (!old) this.#isReturning = ticket.seatKept !== undefined;

    let timeline = this.#session?.timeline;
    if (!timeline || !isSameSeat || ticket.epoch !== old.epoch) {
      timeline?.cancelPredictedEvents();
      timeline = new Timeline(this.createRunner(ticket), ticket.seat, this.#context);
      commands.forgetTicks();
      inputs.restart(1000 / ticket.config.tickRate);
    }
    const uplink = new Uplink(ticket, this.#rules.input, (datagram) => {
      totals.upBytes += datagram.length;
      send(datagram);
    }, this.cipher);
    this.#session = { uplink, timeline, playout: new Playout(timeline, uplink, this.#context) };
    this.#markAway(nowMs + TICKET_TRIAL_MS);
    this.#lateness.heard(nowMs);
    this.wakeAtMs = nowMs;
    return true;
  }

  /** Takes a datagram, which need not outlive the call. */
  receive(datagram: Uint8Array, nowMs: number): void {
    const session = this.#session, { totals } = this.#context;
    if (!session || this.status === "closed") return;
    this.#advanceClocks(nowMs);
    totals.downBytes += datagram.length;
    const messages = session.uplink.link.decrypt(datagram, nowMs, readServerMessages);
    if (typeof messages === "string") totals.droppedDatagrams++;
    else for (const message of messages) this.#handle(message, session, nowMs);
  }

  /** Samples input, steps the worlds and sends. Fast-forward stops early when `hasTime` says no. */
  update(nowMs: number, hasTime?: () => boolean): void {
    const session = this.#session, elapsedMs = nowMs - this.#updatedMs;
    this.#updatedMs = nowMs;
    this.wakeAtMs = Infinity;
    if (!session || this.status === "closed") return;
    const { uplink, timeline, playout } = session;
    this.#advanceClocks(nowMs);
    this.excuseSilence(this.#lateness.excuse(nowMs), nowMs);
    if (nowMs - uplink.heardMs <= SILENCE_MS) this.#play(session, elapsedMs, nowMs, hasTime);
    else if (!this.isAway) this.#markAway(nowMs + REVIVAL_MS);
    // A listener may have left, or brought another ticket.
    if (this.closed || this.#session !== session) return;
    const isLive = this.status === "live", isSampling = isLive && this.seat !== undefined;
    this.#sender.update(uplink, timeline, isSampling ? playout.sync : undefined, elapsedMs, nowMs);
    const nextTickMs = isLive ? nowMs + playout.untilNextTickMs : Infinity;
    this.wakeAtMs = Math.min(this.#sender.dueMs, nextTickMs) + WAKE_LATE_MS;
  }

  /** Leaves `ms` out of the server's silence, as time in which datagrams may have lain unread. */
  excuseSilence(ms: number, nowMs: number): void {
    const uplink = this.#session?.uplink;
    if (uplink) uplink.heardMs = Math.min(uplink.heardMs + ms, nowMs);
    this.#ticketWantedMs += ms;
  }

  /** Gives up the seat for good. A client that only stops calling `update` keeps it for a minute. */
  leave(nowMs: number): void {
    if (this.#session && !this.closed) {
      this.#sender.leave(this.#session.uplink, this.#session.timeline, nowMs);
    }
    this.close("left", "");
  }

  /** Ends the client without a word to the server. */
  close(reason: Closed["reason"], detail: string): void {
    this.closed ??= { reason, detail };
    this.#session?.timeline.cancelPredictedEvents();
    this.#setStatus("closed");
  }

  #handle(
    message: ServerMessage,
    { uplink, timeline, playout }: ClientSession,
    nowMs: number,
  ): void {
    switch (message.type) {
      case "ack":
        uplink.acknowledge(message, nowMs);
        this.#lateness.heard(nowMs);
        return timeline.confirmed.acknowledge(message, nowMs);
      case "frames":
        return timeline.confirmed.addFrames(message);
      case "state":
        playout.receiveState(message, this.status === "live", nowMs);
        if (timeline.hasWorld) this.#shown = timeline;
        return;
      case "challenge":
        uplink.challenge = message.token;
        return;
      case "close":
        if (message.reason !== "restarting") return this.close(message.reason, message.detail);
        uplink.heardMs = -Infinity;
        return this.#markAway(nowMs);
    }
  }

  #play(
    { timeline, playout }: ClientSession,
    elapsedMs: number,
    nowMs: number,
    hasTime?: () => boolean,
  ): void {
    const { confirmed } = timeline;
    if (!playout.isReady(this.status === "live", nowMs)) {
      if (confirmed.needsState) this.#progress.downloading();
      else this.#progress.behindBy(playout.backlogMs(nowMs));
      this.#setStatus("catching-up");
      if (confirmed.needsState) return;
      playout.catchUp(elapsedMs, nowMs, hasTime);
      if (!playout.isReady(false, nowMs)) return;
    }
    if (this.status !== "live") {
      playout.start(nowMs);
      if (this.#isReturning) this.#context.totals.reconnects++;
      this.#isReturning = false;
      this.#progress = new Progress();
      this.#wasLive = true;
      this.#setStatus("live");
    }
    playout.play(nowMs);
  }

  /** Runs on every datagram too, so that a stall between two updates is timed exactly. */
  #advanceClocks(nowMs: number): void {
    const elapsedMs = Math.max(nowMs - (this.#clockMs ?? nowMs), 0), { totals } = this.#context;
    const { playout, timeline: { confirmed } } = this.#session!;
    this.#clockMs = nowMs;
    if (!this.#wasLive) return;
    totals.playedMs += elapsedMs;
    if (this.status !== "live") {
      if (confirmed.needsState || confirmed.frames.completeTo <= confirmed.tick) {
        totals.stalledMs += elapsedMs;
      }
      return;
    }
    playout.measure(elapsedMs);
    totals.stalledMs += playout.advanceClocks(elapsedMs, nowMs);
  }

  /** The server is not being heard. A new ticket is wanted from `ticketWantedMs`. */
  #markAway(ticketWantedMs: number): void {
    this.#ticketWantedMs = ticketWantedMs;
    this.#isReturning ||= this.#wasLive;
    this.#setStatus(this.#wasLive ? "reconnecting" : "connecting");
  }

  #setStatus(status: ClientStatus): void {
    if (status === this.status || this.status === "closed") return;
    this.status = status;
    this.#context.notices.emit("status", status);
  }
}
