import type { Game, Schema } from "../../engine/game/contract.ts";
import { Match } from "../../engine/game/match.ts";
import { type Rules, rulesOf } from "../../engine/game/rules.ts";
import type { CipherFactory } from "../protocol/cipher.ts";
import type { Close } from "../protocol/close.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import { readServerMessages, type ServerMessage } from "../protocol/server_messages.ts";
import { seatsOf, type Ticket } from "../protocol/ticket.ts";
import type { ChatChannel } from "./chat_channel.ts";
import { Documents } from "./documents.ts";
import { sayGoodbye } from "./goodbye.ts";
import { Lateness } from "./lateness.ts";
import type { Member } from "./member.ts";
import type { Closed } from "./notices.ts";
import type { ClientOptions } from "./options.ts";
import { OwnRunner, type Runner } from "./runner.ts";
import type { Seated } from "./seated.ts";
import type { PlayerOptions } from "./seated_player.ts";
import { SeatedBase } from "./seated_base.ts";
import { Sender } from "./sender.ts";
import { ClientSession } from "./session.ts";
import { type Granted, type Succession, successionOf } from "./succession.ts";
import { Timeline } from "./timeline.ts";
import { type DelayLine, Uplink } from "./uplink.ts";

export type { Granted };

/** After this long without an Ack the client is `reconnecting`, though its session may yet revive. */
const SILENCE_MS = 1000;
/** With no session to play, it looks this often at how long it has waited. */
const INQUIRY_POLL_MS = 100;
/** The part of a drawn frame that fast-forward may take. */
const CATCH_UP_BUDGET_MS = 4;
/** A hair, so that the clocks have surely passed what they were waiting for. */
const WAKE_LATE_MS = 0.05;

/**
 * One machine's end of a room's matches, with no I/O of its own: its caller brings tickets, datagrams
 * and the time, and runs its party's errands. It sends through the function that came with the ticket.
 */
export class Client<T extends Schema = Schema> extends SeatedBase<T> implements Seated<T> {
  /** When {@linkcode update} next has something to do. Calling it more often is fine. */
  wakeAtMs = 0;
  /** Called for each epoch of a match. A shared runner serves only lockstep, with nothing drawn. */
  createRunner = ({ config }: Ticket): Runner => new OwnRunner(new Match(this.game, config));
  /** Replaces the portable ChaCha20-Poly1305, from the next ticket on. */
  cipher: CipherFactory | undefined;
  /** Set by `openChat`. */
  chat: ChatChannel | undefined;
  readonly #rules: Rules;
  readonly #sender: Sender;
  readonly #lateness = new Lateness();
  #updatedMs = 0;

  constructor(
    game: Game<T>,
    options: Partial<ClientOptions> = {},
    cipher?: CipherFactory,
    players: readonly PlayerOptions[] = [{}],
  ) {
    super(game, options, players);
    this.#rules = rulesOf(game);
    this.cipher = cipher;
    this.#sender = new Sender(this.party);
    this.on("repair", ({ tick, differences }) => {
      this.#sender.report({ type: "desyncReport", mismatchTick: tick, differences });
    });
  }

  /** Whether the caller should join, with the resume token if it has one, and call `connect`. */
  needsTicket(nowMs: number): boolean {
    return this.standing.needsTicket(nowMs);
  }

  /**
   * Whether it would play on `ticket`. One from an earlier epoch is of no use, and a session that has
   * revived since the join began gives way only to a later epoch, or to one with a newcomer's seat.
   */
  wants(ticket: Ticket, newcomer?: Member): boolean {
    const old = this.session?.uplink.ticket;
    const leastEpoch = old?.match === ticket.match
      ? old.epoch + (this.isAway || newcomer ? 0 : 1)
      : 0;
    return !this.closed && ticket.epoch >= leastEpoch;
  }

  /** Plays on `ticket` from here on, if it {@linkcode wants} it. */
  connect(
    ticket: Ticket,
    send: (datagram: Uint8Array) => void,
    nowMs: number,
    granted: Granted = {},
  ): boolean {
    const { context, standing, session } = this, { totals, notices } = context;
    const { follows, outcome, newcomer } = granted, old = session?.uplink.ticket;
    if (!this.wants(ticket, newcomer)) return false;
    const succession = successionOf(old, ticket, { follows, members: this.party.members });
    const { isSameMatch, isNextMatch } = succession;
    const isSeatLost = ticket.seatKept === false && !isNextMatch && (standing.wasLive || !old);
    if (!isSameMatch) this.learn(outcome?.match === ticket.match ? undefined : outcome);
    if (this.closed) return false;

    const timeline = this.#timelineFor(ticket, succession, newcomer);
    const uplink = this.openUplink(ticket, send);
    if (ticket.presence) uplink.documents = new Documents(this.wishes);
    this.session = new ClientSession({ uplink, timeline }, { client: context, standing }, session);
    context.outcomes.match = ticket.match;
    if (!isSameMatch) this.presence = undefined;
    if (isNextMatch) this.shown = undefined;
    if (isSeatLost) totals.seatsLost += seatsOf(ticket).length;
    if (!old) standing.isReturning = ticket.seatKept !== undefined && !isNextMatch;
    this.#lateness.heard(nowMs);
    this.wakeAtMs = nowMs;

    standing.granted(isNextMatch && !!old, nowMs);
    this.party.announce();
    if (isNextMatch) notices.emit("match", { match: ticket.match, follows: follows! });
    if (outcome?.match === ticket.match) this.learn(outcome);
    if (isSeatLost && ticket.seat !== undefined) notices.emit("seatLost", { seat: ticket.seat });
    return true;
  }

  /** Takes a ticket that adds a player to the session at hand. False if it is for another session. */
  extend(ticket: Ticket, newcomer: Member): boolean {
    if (this.closed || this.sessionId !== ticket.session) return false;
    this.party.place(seatsOf(ticket), { keepsSeats: true, adopts: false, newcomer });
    this.party.announce();
    return true;
  }

  /** Whether the caller should ask the lobby how the match ended, and call {@linkcode learn}. */
  get needsOutcome(): boolean {
    return this.context.outcomes.isInDoubt;
  }

  /** Takes the outcome that the server's lobby gave, or that it gave none. */
  learn(outcome: MatchOutcome | undefined): void {
    if (this.closed) return;
    if (outcome) this.context.outcomes.tell(outcome);
    this.context.outcomes.settle();
  }

  /**
   * Takes a datagram, which need not outlive the call. It may have lain for up to `unreadMs` while
   * the caller was busy, and then spent `simulatedMs` on the caller's own simulated link.
   */
  receive(datagram: Uint8Array, nowMs: number, unreadMs = 0, simulatedMs = 0): void {
    const { session } = this, { totals } = this.context;
    if (!session || this.closed || this.isEnding) return;
    if (unreadMs === 0) session.advanceClocks(nowMs);
    totals.downBytes += datagram.length;
    const { link } = session.uplink;
    const messages = link.decrypt(datagram, nowMs, readServerMessages, unreadMs, simulatedMs);
    if (typeof messages === "string") totals.droppedDatagrams++;
    else for (const message of messages) this.#handle(message, session, nowMs);
  }

  /** Samples input, sends and steps the worlds. Fast-forward stops early when its time is up. */
  update(nowMs: number, hasTime?: () => boolean): void {
    const { session, standing } = this, elapsedMs = nowMs - this.#updatedMs;
    this.#updatedMs = nowMs;
    this.wakeAtMs = Infinity;
    if (!session || this.closed) return;
    const { uplink, timeline, playout } = session, { stopwatch } = this.context;
    const startMs = stopwatch();
    session.advanceClocks(nowMs);
    this.excuseSilence(this.#lateness.excuse(nowMs), nowMs);
    hasTime ??= () => stopwatch() - startMs < CATCH_UP_BUDGET_MS;
    if (nowMs - uplink.heardMs <= SILENCE_MS) session.play(elapsedMs, nowMs, hasTime);
    else standing.silent(nowMs);
    session.reviewSeats(this.presence);
    if (!this.#isOn(session)) return;
    if (this.isEnding) return void (this.wakeAtMs = nowMs + INQUIRY_POLL_MS);
    const { isLive } = session, { clocks } = playout, isSampling = isLive && clocks.isPlayer;
    uplink.chat = this.chat;
    // Inputs leave before the steps of live play, which may take long, as those of a backlog did.
    const sendMs = isLive ? nowMs : nowMs + stopwatch() - startMs;
    this.#sender.update(uplink, timeline, isSampling ? clocks.sync : undefined, elapsedMs, sendMs);
    if (isLive) {
      if (this.context.budget.costs.areSlow) this.hurrySends();
      playout.show(elapsedMs, nowMs);
      if (!this.#isOn(session)) return;
    }
    const nextTickMs = isLive ? nowMs + clocks.untilNextTickMs : Infinity;
    this.wakeAtMs = Math.min(this.#sender.dueMs, nextTickMs) + WAKE_LATE_MS;
  }

  /** Leaves `ms` out of the server's silence, as time in which datagrams may have lain unread. */
  excuseSilence(ms: number, nowMs: number): void {
    const uplink = this.session?.uplink;
    if (uplink) uplink.heardMs = Math.min(uplink.heardMs + ms, nowMs);
    this.standing.excuse(ms);
  }

  /** Says goodbye by datagram. A client that only stops calling `update` keeps its seats a minute. */
  leave(nowMs = this.#updatedMs): Promise<void> {
    if (this.session && !this.closed) sayGoodbye(this.session.uplink, this.seat, nowMs);
    this.close("left", "");
    return Promise.resolve();
  }

  /** Ends the client without a word to the server. */
  close(reason: Closed["reason"], detail: string): void {
    if (reason !== "left") this.learn(undefined);
    this.party.disband();
    this.session?.timeline.cancelPredictedEvents();
    this.standing.close(reason, detail);
  }

  /** The client's end of a ticket's session. */
  protected openUplink(ticket: Ticket, transmit: (datagram: Uint8Array) => void): Uplink {
    const way = { transmit, delayLine: () => this.delayLine, totals: this.context.totals };
    return new Uplink(ticket, this.#rules.input, way, this.cipher);
  }

  /** What takes its datagrams for now, in place of the function that came with the ticket. */
  protected get delayLine(): DelayLine | undefined {
    return undefined;
  }

  /** Sends what its transport would hold back until the update is over. */
  protected hurrySends(): void {}

  /** A listener may have left, or brought another ticket. */
  #isOn(session: ClientSession): boolean {
    return !this.closed && this.session === session;
  }

  /** Seats the party, and gives the worlds to go on with: the old ones, if the same play goes on. */
  #timelineFor(ticket: Ticket, succession: Succession, newcomer: Member | undefined): Timeline {
    const { party, session } = this, { isNextMatch, keepsSeats, keepsWorlds } = succession;
    if (isNextMatch && session) {
      party.forgetMatch();
      this.wishes.forgetMatch();
    }
    party.place(seatsOf(ticket), { keepsSeats, adopts: !session, newcomer });
    party.vacated.clear();
    if (session && keepsWorlds) return session.timeline;
    session?.timeline.cancelPredictedEvents();
    party.restartTicks(1000 / ticket.config.tickRate);
    return new Timeline(this.createRunner(ticket), this.context);
  }

  #handle(message: ServerMessage, session: ClientSession, nowMs: number): void {
    const { uplink, timeline } = session;
    session.receive(message, nowMs);
    switch (message.type) {
      case "ack":
        return this.#lateness.heard(nowMs);
      case "state":
        if (timeline.hasWorld) this.shown = timeline;
        return;
      case "chat":
        return this.chat?.receive(message, uplink.ticket);
      case "document":
      case "documentAck":
        return this.showPresence(uplink.documents?.receive(message), timeline);
      case "close":
        uplink.heardMs = -Infinity;
        return this.#closedByServer(message, nowMs);
    }
  }

  #closedByServer({ reason, detail, follows }: Close, nowMs: number): void {
    if (reason === "restarting") return this.standing.lost(nowMs);
    // A Close can come before the last frames have been played, or have come at all.
    const hasMore = reason === "finished" && (follows || !this.outcome);
    if (!hasMore) return this.close(reason, detail);
    this.standing.inquire(detail, follows ?? false, nowMs);
    this.wakeAtMs = nowMs;
  }
}
