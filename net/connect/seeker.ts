import type { Client } from "../client/client.ts";
import type { Member } from "../client/member.ts";
import { type Errand, refusalError } from "../client/party.ts";
import { ENDED, type JoinGrant } from "../protocol/join.ts";
import type { ConnectionProblem } from "./connection.ts";
import type { Joiner } from "./joiner.ts";
import type { Line } from "./line.ts";
import { Retries } from "./retries.ts";
import type { Transport } from "./transport.ts";

/** How long a newcomer waits for a server that is full or busy, unless `retryForMs` says. */
const RETRY_FOR_MS = 30_000;
const ERRAND_TIMEOUT_MS = 3000, ERRAND_PAUSE_MS = 400;
/** An errand waits these out. If its answer was lost, asking again changes nothing more. */
const PASSING = ["unreachable", "unavailable", "rate"];

/** What a seeker works with. */
export interface SeekerSetup {
  readonly joiner: Joiner;
  readonly line: Line;
  readonly retryForMs: number | undefined;
  /** The client is about to play on a grant. */
  entering(grant: JoinGrant): void;
  /** A request has ended, so the client may have something to do. */
  settled(): void;
}

/** Makes a client's requests, one at a time: for a ticket while it is away, and else its errands. */
export class Seeker {
  /** Why the last try to join failed. */
  problem: ConnectionProblem | undefined;
  readonly #client: Client;
  readonly #setup: SeekerSetup;
  readonly #retries = new Retries(Math.random);
  /** Aborts the request that is under way. */
  #trying: AbortController | undefined;
  #errandDueMs = 0;

  constructor(client: Client, setup: SeekerSetup) {
    this.#client = client;
    this.#setup = setup;
  }

  /** Starts a request if one is due, or gives up. */
  update(nowMs: number): void {
    const client = this.#client, { joiner, line } = this.#setup, { errand } = client.party;
    if (client.closed || joiner.waiting) return;
    if (client.isAway) return this.#seek(nowMs);
    joiner.servers.poll(nowMs);
    if (this.#trying || nowMs < Math.max(this.#errandDueMs, line.cutUntilMs)) return;
    if (errand) this.#start(ERRAND_TIMEOUT_MS, (signal) => this.#run(errand, signal));
    else if (client.needsOutcome) this.#start(ERRAND_TIMEOUT_MS, (it) => joiner.askOutcome(it));
  }

  /** The server is being heard. */
  arrived(): void {
    this.#retries.arrived();
    this.problem = undefined;
  }

  abort(): void {
    this.#trying?.abort();
  }

  #seek(nowMs: number): void {
    const client = this.#client, { joiner, line } = this.#setup;
    const retries = this.#retries, isSpent = retries.isSpent(nowMs);
    const waitMs = Math.max(retries.dueMs, line.cutUntilMs) - nowMs;
    if (this.#trying || waitMs > 0 || !(line.isSevered || client.needsTicket(nowMs))) return;
    if (line.transport && !client.isEnding) this.problem ??= silence(line.transport);
    if (isSpent && this.problem) return this.#giveUp();
    this.#start(retries.timeoutMs(nowMs, joiner.hasToken), async (signal) => {
      try {
        await this.#try(signal);
      } finally {
        retries.pause(performance.now(), joiner.hasToken);
        if (client.isAway) this.problem &&= { ...this.problem, retryAtMs: retries.dueMs };
      }
    });
  }

  #start(timeoutMs: number, request: (signal: AbortSignal) => Promise<void>): void {
    const trying = this.#trying = new AbortController();
    const timer = setTimeout(() => trying.abort(), timeoutMs);
    request(trying.signal).finally(() => {
      clearTimeout(timer);
      this.#trying = undefined;
      this.#setup.settled();
    });
  }

  async #try(signal: AbortSignal): Promise<void> {
    const client = this.#client, { joiner, retryForMs } = this.#setup;
    const reply = await joiner.join(signal), nowMs = performance.now();
    if (joiner.isShort) return this.#turnDown();
    if (!("refused" in reply)) {
      this.#retries.granted(nowMs);
      return await this.#enter(reply, signal);
    }
    if (!client.isAway) return;
    const { refused: code, message, retry } = reply;
    // The plain refusal is about the token, which is no concern of a player's.
    if (code === "ended") {
      return client.close("finished", message === ENDED.message ? "The match is over." : message);
    }
    const isServerFull = code === "full" && reply.serverFull;
    this.problem = { code, message, ...isServerFull && { serverFull: true } };
    if (!retry) return this.#giveUp();
    if (code === "unreachable") return;
    // A newcomer is told at once that a room is full, and can choose another.
    const hasChoice = code === "full" && !isServerFull && !joiner.hasToken;
    this.#retries.refused(nowMs, retryForMs ?? (hasChoice ? 0 : RETRY_FOR_MS));
    if (this.#retries.isSpent(nowMs)) this.#giveUp();
  }

  async #run(errand: Errand, signal: AbortSignal): Promise<void> {
    const client = this.#client, { joiner } = this.#setup, { kind, member } = errand;
    const reply =
      await (kind === "add" ? joiner.add(member, signal) : joiner.drop(member.seat, signal));
    if ("ticket" in reply) {
      if (!client.extend(reply.ticket, member)) await this.#enter(reply, signal, member);
      client.party.settle(errand, refusalError("silent", "The new seat could not be reached."));
    } else if ("left" in reply) {
      client.party.settle(errand);
    } else if (PASSING.includes(reply.refused)) {
      this.#errandDueMs = performance.now() + ERRAND_PAUSE_MS;
    } else {
      client.party.settle(errand, refusalError(reply.refused, reply.message));
    }
  }

  async #enter(grant: JoinGrant, signal: AbortSignal, newcomer?: Member): Promise<void> {
    const client = this.#client, { line } = this.#setup;
    if (client.closed) return;
    let transport: Transport;
    try {
      transport = await line.open(grant, signal);
    } catch (error) {
      const message = `Joined, but ${(error as Error).message}. ` +
        "Your address may have all the connections that it is allowed. " +
        "If not, check what the server advertises.";
      if (client.isAway) this.problem = { code: "silent", message };
      return;
    }
    if (!client.wants(grant.ticket, newcomer)) return transport.close();
    line.use(transport);
    this.problem = undefined;
    this.#setup.entering(grant);
    client.connect(grant.ticket, line.send, performance.now(), { ...grant, newcomer });
  }

  /** All are seated or none, so the one seat that an old server gives a party is handed back. */
  #turnDown(): void {
    const message = "The server is too old for several players on one connection. Update it.";
    this.problem = { code: "protocol", message };
    this.#giveUp();
    this.#client.leave();
  }

  #giveUp(): void {
    const { retryAtMs: _, ...problem } = this.problem!;
    this.problem = problem;
    this.#client.close("refused", problem.message);
  }
}

function silence({ name }: Transport): ConnectionProblem {
  const remedy = "Check that its ports are open, and what it advertises.";
  return { code: "silent", message: `The server is silent over ${name}. ${remedy}` };
}
