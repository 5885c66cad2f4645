import type { Game, Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { checkMembers } from "../../engine/members.ts";
import { Client } from "../client/client.ts";
import { CLIENT_OPTIONS } from "../client/options.ts";
import { ENDED, type JoinGrant } from "../protocol/join.ts";
import type { Network } from "../simulator/profiles.ts";
import type { Connection, ConnectionProblem, ConnectOptions } from "./connection.ts";
import type { OpenTransport, Transport } from "./transport.ts";
import { chooseTransport } from "./choose_transport.ts";
import { CodeCheck } from "./code_check.ts";
import { beatWhileHidden } from "./hidden_tab.ts";
import { Joiner } from "./joiner.ts";
import { Retries } from "./retries.ts";
import { SimulatedLink } from "./simulated_link.ts";

// deno-fmt-ignore
const OPTIONS = [
  "server", "room", "name", "spectate", "settings", "admission", "transport", "resume",
  "retryForMs", "network", "manual", ...CLIENT_OPTIONS,
];
/** How long a newcomer waits for a server that is full or busy, unless `retryForMs` says. */
const RETRY_FOR_MS = 30_000;
/** Updates are at most this far apart, for the sake of tries that fall due. */
const IDLE_MS = 50;
/** The part of a drawn frame that fast-forward may take. */
const CATCH_UP_BUDGET_MS = 4;

/** A client with what the I/O-free one leaves to its caller: joins, a transport and a clock. */
export class RemoteClient<T extends Schema = Schema> extends Client<T> implements Connection<T> {
  room: string | undefined;
  readonly #joiner: Joiner;
  readonly #open: OpenTransport;
  readonly #isManual: boolean;
  readonly #seed: number;
  readonly #retries = new Retries(Math.random);
  readonly #retryForMs: number | undefined;
  readonly #stopBeating: (() => void) | undefined;
  /** Why the last try to join failed. */
  #problem: ConnectionProblem | undefined;
  #codeCheck: CodeCheck | undefined;
  /** The match and the epoch of the newest ticket. */
  #playing = "";
  #transport: Transport | undefined;
  /** Whether the transport has ended, so that its session cannot revive. */
  #isSevered = false;
  #simulated: SimulatedLink | undefined;
  /** Aborts the try that is under way. */
  #trying: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #budgetEndMs = 0;

  /** `seed` is for the simulated link. */
  constructor(game: Game<T>, options: ConnectOptions<T>, seed = Math.random() * 2 ** 31 | 0) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    checkMembers(Object.fromEntries(given), { of: "the options of connect", names: OPTIONS }, true);
    super(game, Object.fromEntries(given.filter(([name]) => CLIENT_OPTIONS.includes(name))));
    const { transport, network, retryForMs, manual = false } = options;
    if (retryForMs !== undefined && !(typeof retryForMs === "number" && retryForMs >= 0)) {
      throw new RangeError(`The option retryForMs is 0 to Infinity, not ${retryForMs}.`);
    }
    this.#retryForMs = retryForMs;
    this.#joiner = new Joiner(rulesOf(game).identity, options as ConnectOptions);
    this.#open = chooseTransport(transport);
    this.#isManual = manual;
    this.#seed = seed;
    this.simulate(network);
    this.on("status", () => this.#statusChanged());
    if (!manual) this.#stopBeating = beatWhileHidden(() => this.update());
    this.#wakeBy(performance.now());
  }

  get transport(): string | undefined {
    return this.#transport?.name;
  }

  get problem(): ConnectionProblem | undefined {
    return this.#problem ?? (this.closed ? undefined : this.#codeCheck?.problem);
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
    const nowMs = performance.now(), simulated = this.#simulated;
    try {
      for (let it; (it = simulated?.down.take(nowMs));) this.receive(it, nowMs);
      this.#budgetEndMs = nowMs + CATCH_UP_BUDGET_MS;
      super.update(nowMs, this.#hasTime);
      for (let it; (it = simulated?.up.take(nowMs));) this.#transport?.send(it);
      this.#codeCheck?.update(this.mismatches);
      if (this.isAway) this.#seek(nowMs);
      else if (!this.closed) this.#joiner.servers.poll(nowMs);
    } finally {
      // Also when a listener has thrown, which must not stop the match.
      this.#wakeBy(Math.min(this.wakeAtMs, simulated?.nextMs ?? Infinity, nowMs + IDLE_MS));
    }
  }

  simulate(network: Network | undefined): void {
    if (this.#simulated) this.#simulated.change(network ?? {});
    else if (network) this.#simulated = new SimulatedLink(network, this.#seed);
  }

  cut(durationMs: number): void {
    this.#simulated ??= new SimulatedLink({}, this.#seed);
    this.#simulated.cutUntilMs = performance.now() + durationMs;
  }

  override leave(): void {
    if (this.closed) return;
    // Nothing would be left running to deliver a delayed goodbye.
    this.#simulated = undefined;
    this.#joiner.keep(undefined);
    super.leave(performance.now());
  }

  disconnect(): void {
    this.close("left", "");
  }

  readonly #hasTime = (): boolean => performance.now() < this.#budgetEndMs;

  readonly #send = (datagram: Uint8Array): void => {
    if (this.#simulated) this.#simulated.up.send(datagram, performance.now());
    else this.#transport?.send(datagram);
  };

  #hear(datagram: Uint8Array): void {
    const nowMs = performance.now(), simulated = this.#simulated;
    if (simulated) simulated.down.send(datagram.slice(), nowMs);
    else this.receive(datagram, nowMs);
    // A hidden tab's timers slow to one a minute, which would cost the seat. Its datagrams do not.
    if (!this.#isManual && nowMs > this.wakeAtMs + 2 * IDLE_MS) this.update();
    else if (simulated && simulated.nextMs < this.wakeAtMs) this.#wakeBy(simulated.nextMs);
  }

  #wakeBy(atMs: number): void {
    this.wakeAtMs = this.closed ? Infinity : atMs;
    if (this.#isManual) return;
    clearTimeout(this.#timer);
    if (this.closed) return;
    const waitMs = Math.max(Math.ceil(atMs - performance.now()), 0);
    this.#timer = setTimeout(() => this.update(), waitMs);
  }

  #statusChanged(): void {
    const { status, closed } = this;
    if (status === "live" || status === "catching-up") {
      this.#retries.arrived();
      this.#problem = undefined;
    }
    if (!closed) return;
    if (closed.reason !== "refused") this.#problem = undefined;
    if (closed.reason === "finished" || closed.reason === "fault") this.#joiner.keep(undefined);
    this.#stopBeating?.();
    this.#trying?.abort();
    this.#transport?.close();
    this.#wakeBy(Infinity);
  }

  /** Starts a try if one is due, or gives up. */
  #seek(nowMs: number): void {
    const retries = this.#retries, isSpent = retries.isSpent(nowMs);
    const waitMs = Math.max(retries.dueMs, this.#simulated?.cutUntilMs ?? 0) - nowMs;
    if (this.#trying || waitMs > 0 || !(this.#isSevered || this.needsTicket(nowMs))) return;
    if (this.#transport) this.#problem ??= silence(this.#transport);
    if (isSpent && this.#problem) return this.#giveUp();

    const trying = this.#trying = new AbortController();
    const timer = setTimeout(() => trying.abort(), retries.timeoutMs(nowMs, this.#joiner.hasToken));
    this.#try(trying.signal).finally(() => {
      clearTimeout(timer);
      this.#trying = undefined;
      retries.pause(performance.now(), this.#joiner.hasToken);
      if (this.isAway) this.#problem &&= { ...this.#problem, retryAtMs: retries.dueMs };
      // A timer that no other timer has set is the last that a hidden tab slows.
      this.#wakeBy(this.wakeAtMs);
    });
  }

  async #try(signal: AbortSignal): Promise<void> {
    const reply = await this.#joiner.join(signal), nowMs = performance.now();
    if (!("refused" in reply)) {
      this.#retries.granted(nowMs);
      return await this.#enter(reply, signal);
    }
    if (!this.isAway) return;
    const { refused: code, message, retry } = reply;
    // The plain refusal is about the token, which is no concern of a player's.
    if (code === "ended") {
      return this.close("finished", message === ENDED.message ? "The match is over." : message);
    }
    this.#problem = { code, message };
    if (!retry) return this.#giveUp();
    if (code === "unreachable") return;
    // A newcomer is told at once that a room is full, and can choose another.
    const hasChoice = code === "full" && !reply.serverFull && !this.#joiner.hasToken;
    this.#retries.refused(nowMs, this.#retryForMs ?? (hasChoice ? 0 : RETRY_FOR_MS));
    if (this.#retries.isSpent(nowMs)) this.#giveUp();
  }

  async #enter(grant: JoinGrant, signal: AbortSignal): Promise<void> {
    let transport: Transport | undefined;
    try {
      transport = await this.#open(grant, {
        receive: (datagram) => void (transport === this.#transport && this.#hear(datagram)),
        closed: () => void (transport === this.#transport && this.#sever()),
      }, signal);
    } catch (error) {
      const message = `Joined, but ${(error as Error).message}. ` +
        "Your address may have all the connections that it is allowed. " +
        "If not, check what the server advertises.";
      if (this.isAway) this.#problem = { code: "silent", message };
      return;
    }
    const isTaken = this.connect(grant.ticket, this.#send, performance.now());
    if (!isTaken || this.closed) return transport.close();
    this.#transport?.close();
    this.#transport = transport;
    this.room = grant.room;
    const playing = `${grant.ticket.match} ${grant.ticket.epoch}`, { servers } = this.#joiner;
    if (playing !== this.#playing) {
      this.#codeCheck = new CodeCheck(this.mismatches, () => servers.askIfStale());
    }
    this.#playing = playing;
    this.#problem = undefined;
    this.#isSevered = false;
    this.#wakeBy(performance.now());
  }

  #sever(): void {
    this.#isSevered = true;
    this.#wakeBy(performance.now());
  }

  #giveUp(): void {
    const { code, message } = this.#problem!;
    this.#problem = { code, message };
    this.close("refused", message);
  }
}

function silence({ name }: Transport): ConnectionProblem {
  const remedy = "Check that its ports are open, and what it advertises.";
  return { code: "silent", message: `The server is silent over ${name}. ${remedy}` };
}
