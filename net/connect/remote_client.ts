import type { Game, Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { Client } from "../client/client.ts";
import type { DelayLine } from "../client/uplink.ts";
import type { JoinGrant } from "../protocol/join.ts";
import type { Network } from "../simulator/profiles.ts";
import { checkOptions } from "./check_options.ts";
import { chooseTransport } from "./choose_transport.ts";
import { CodeCheck } from "./code_check.ts";
import type { Connection, ConnectionProblem, ConnectOptions } from "./connection.ts";
import { depart } from "./departure.ts";
import { Farewell } from "./farewell.ts";
import { beatWhileHidden } from "./hidden_tab.ts";
import { Joiner } from "./joiner.ts";
import { Line } from "./line.ts";
import { Seeker } from "./seeker.ts";

/** Updates are at most this far apart, for the sake of tries that fall due. */
const IDLE_MS = 50;

/** A client with what the I/O-free one leaves to its caller: joins, a transport and a clock. */
export class RemoteClient<T extends Schema = Schema> extends Client<T> implements Connection<T> {
  room: string | undefined;
  readonly #joiner: Joiner;
  readonly #line: Line;
  readonly #seeker: Seeker;
  readonly #isManual: boolean;
  readonly #stopBeating: (() => void) | undefined;
  #codeCheck: CodeCheck | undefined;
  /** The match and the epoch of the newest ticket. */
  #playing = "";
  #departure: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `seed` is for the simulated link. */
  constructor(game: Game<T>, options: ConnectOptions<T>, seed = Math.random() * 2 ** 31 | 0) {
    const { client, players } = checkOptions(rulesOf(game), options as ConnectOptions);
    super(game, client, undefined, players);
    const { transport, network, retryForMs, manual = false } = options;
    this.#isManual = manual;
    this.timeWith(() => performance.now());
    this.#line = new Line(chooseTransport(transport), seed, {
      receive: (...heard) => this.receive(...heard),
      stirred: (nowMs) => this.#stirred(nowMs),
      severed: () => this.#wakeBy(performance.now()),
    });
    this.simulate(network);
    this.#joiner = new Joiner(this as Client<T> as Client, options as ConnectOptions);
    this.#seeker = new Seeker(this as Client<T> as Client, {
      ...{ joiner: this.#joiner, line: this.#line, retryForMs },
      entering: (grant) => this.#entering(grant),
      // A timer that no other timer has set is the last that a hidden tab slows.
      settled: () => this.#wakeBy(this.wakeAtMs),
    });
    this.#joiner.waiting?.then(() => this.#wakeBy(performance.now()));
    this.on("status", () => this.#statusChanged());
    if (!manual) this.#stopBeating = beatWhileHidden(() => this.update());
    this.#wakeBy(performance.now());
  }

  get transport(): string | undefined {
    return this.#line.transport?.name;
  }

  get problem(): ConnectionProblem | undefined {
    return this.#seeker.problem ?? (this.closed ? undefined : this.#codeCheck?.problem);
  }

  live(): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const { status, closed, problem } = this;
        if (status !== "live" && !closed) return;
        stop();
        if (!closed) return resolve();
        reject(new Error(closed.detail || `Closed: ${closed.reason}.`, { cause: problem }));
      };
      const stop = this.on("status", check);
      check();
    });
  }

  override update(): void {
    const nowMs = performance.now(), line = this.#line;
    try {
      line.deliver(nowMs);
      super.update(nowMs);
      line.flush();
      this.#codeCheck?.update(this.mismatches);
      this.#seeker.update(nowMs);
    } finally {
      // Also when a listener has thrown, which must not stop the match.
      this.#wakeBy(Math.min(this.wakeAtMs, line.nextMs, nowMs + IDLE_MS));
      line.wait.ran(nowMs, performance.now(), this.wakeAtMs);
    }
  }

  simulate(network: Network | undefined): void {
    if (!this.closed) this.#line.simulate(network);
  }

  cut(durationMs: number): void {
    if (!this.closed) this.#line.cut(durationMs);
  }

  override leave(): Promise<void> {
    const joiner = this.#joiner, line = this.#line;
    // One that gave up on a silent server still has a seat there.
    const mayHaveSeat = !this.closed || (this.closed.reason === "refused" && joiner.grant);
    if (this.#departure || !mayHaveSeat) return this.#departure ?? Promise.resolve();
    // Nothing would be left running to deliver a delayed goodbye.
    line.straighten();
    joiner.retire();
    const isHungUp = this.closed && this.session;
    const farewell = isHungUp ? undefined : new Farewell(line, this.session?.uplink);
    this.#departure = depart(joiner, async (isDone) => {
      const { grant } = joiner;
      this.#seeker.abort();
      if (!farewell) return;
      if (grant && !isDone) {
        await farewell.insist(grant, () => this.openUplink(grant.ticket, line.send));
      }
      line.transport?.close();
    });
    super.leave(performance.now());
    return this.#departure;
  }

  disconnect(): void {
    this.close("left", "");
  }

  protected override get delayLine(): DelayLine | undefined {
    return this.#line.delayLine;
  }

  protected override hurrySends(): void {
    this.#line.flush();
    this.#line.transport?.flush?.();
  }

  #stirred(nowMs: number): void {
    const { nextMs } = this.#line;
    // A hidden tab's timers slow to one a minute, which would cost the seat. Its datagrams do not.
    if (!this.#isManual && nowMs > this.wakeAtMs + 2 * IDLE_MS) this.update();
    else if (nextMs < this.wakeAtMs) this.#wakeBy(nextMs);
  }

  #wakeBy(atMs: number): void {
    this.wakeAtMs = this.closed ? Infinity : atMs;
    if (this.#isManual) return;
    clearTimeout(this.#timer);
    if (this.closed) return;
    const waitMs = Math.max(Math.ceil(atMs - performance.now()), 0);
    this.#timer = setTimeout(() => this.update(), waitMs);
  }

  #entering({ room, ticket }: JoinGrant): void {
    const playing = `${ticket.match} ${ticket.epoch}`, { servers } = this.#joiner;
    if (playing !== this.#playing) {
      this.#codeCheck = new CodeCheck(this.mismatches, () => servers.askIfStale());
    }
    this.#playing = playing;
    this.room = room;
  }

  #statusChanged(): void {
    const { status, closed } = this, seeker = this.#seeker;
    if (status === "live" || status === "catching-up") seeker.arrived();
    if (!closed) return;
    if (closed.reason !== "refused") seeker.problem = undefined;
    if (closed.reason === "finished" || closed.reason === "fault") this.#joiner.keep(undefined);
    this.#stopBeating?.();
    this.#wakeBy(Infinity);
    // A departure needs the answer to a join that is under way, and may need the transport.
    if (!this.#departure || !this.#joiner.asking) seeker.abort();
    if (!this.#departure) this.#line.transport?.close();
  }
}
