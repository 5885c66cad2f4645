import type { Schema, World } from "../../engine/game/contract.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { Random } from "../../engine/math/random.ts";
import type { ConnectionProblem } from "../../net/connect/connection.ts";
import { RemoteClient } from "../../net/connect/remote_client.ts";
import { attachBot } from "../../net/client/bot.ts";
import { watchFeel } from "../../net/client/feel.ts";
import type { Runner } from "../../net/client/runner.ts";
import type { CipherFactory } from "../../net/protocol/cipher.ts";
import type { Ticket } from "../../net/protocol/ticket.ts";
import { oneLine } from "../../net/host/errors.ts";
import { openUdp } from "../../net/host/udp_transport.ts";
import { ADMISSION_IGNORED, admissionSigner, isAdmittedId } from "./admissions.ts";
import { Ledger } from "./ledger.ts";
import type { Plan } from "./plan.ts";
import type { Strain } from "./strain.ts";
import { type Cause, countCause, type Tally } from "./tally.ts";
import { openPromptWebSocket } from "./websocket_transport.ts";

/** 2³² over the golden ratio, as a prime: it spreads neighbouring bots' seeds far apart. */
const SEED_STRIDE = 0x9e3779b1;
const SAMPLE_MS = 250;
/** So many bots at most are watched for corrections, which costs each a copy for every rollback. */
const WATCHED_BOTS = 8;
/** A client's inputs leave about twice this early, so an update that is less late does no harm. */
const HARMLESS_LAG_MS = 10;
/** How long churn keeps a bot away: enough for the server to notice, and at most this much more. */
const AWAY_MS = 1500;
const MORE_AWAY_MS = 2500;

/** What the bots of one thread share. */
export interface SwarmContext {
  readonly game: Rules;
  readonly plan: Plan;
  readonly tally: Tally;
  readonly cipher: CipherFactory;
  readonly strain: Strain;
  readonly startMs: number;
  /** Lets lockstep bots in one room step one world. */
  readonly createRunner: (ticket: Ticket) => Runner;
  /** Whether churn goes on. */
  isChurning: boolean;
  /** Whether any of them has been live, which shows that the server is there. */
  hasPlayed: boolean;
  /** Datagrams read since the last beat. */
  reads: number;
  /** Whether more are coming than the thread can read, so that any one socket may wait long. */
  hasUnread: boolean;
  saveToken(bot: number, token: string | undefined): void;
}

/** One place in a load test: a whole client, and after churn or a match's end another. */
export class Bot {
  readonly ledger = new Ledger();
  /** Whether it has ever been live. */
  hasPlayed = false;
  /** Whether it is out of play by its own choice, or between two matches. */
  isResting = false;
  readonly #swarm: SwarmContext;
  readonly #index: number;
  readonly #name: string;
  readonly #random: Random;
  #client: RemoteClient | undefined;
  #think = (): void => {};
  #thinkSeed = 0;
  /** The world that it thinks about. */
  #world: World | undefined;
  #token: string | undefined;
  /** How many players have had this place before. */
  #generation = 0;
  #joinAtMs: number;
  #firstTryMs = 0;
  #isJoining = false;
  #measureAtMs: number;
  #updatedMs = 0;
  #sampledMs = 0;
  #churnAtMs = Infinity;
  #countedProblem: ConnectionProblem | undefined;
  /** Why its last try to join failed, as that was judged at the time, until one works. */
  #setback: Cause | undefined;
  #isAdmissionChecked = false;
  #wasAdmissionIgnored = false;

  constructor(swarm: SwarmContext, index: number, token: string | undefined) {
    const { seed, rampMs, warmupMs, bots } = swarm.plan;
    this.#swarm = swarm;
    this.#index = index;
    this.#name = `Bot ${index + 1}`;
    this.#token = token;
    this.#random = new Random(seed + Math.imul(index, SEED_STRIDE) | 0);
    this.#joinAtMs = swarm.startMs + rampMs * index / Math.max(bots - 1, 1);
    this.#measureAtMs = swarm.startMs + rampMs + warmupMs;
  }

  get wakeAtMs(): number {
    return this.#client ? this.#client.wakeAtMs : this.#joinAtMs;
  }

  /** Why it is not live; `undefined` if it is. */
  get failure(): Cause | undefined {
    if (this.#wasAdmissionIgnored) return ADMISSION_IGNORED;
    const { status = "connecting", problem, closed, progress = 0 } = this.#client ?? {};
    if (status === "live") return problem;
    if (problem || (status === "connecting" && this.#setback)) return this.#setback ?? problem;
    if (closed) {
      return { code: closed.reason, message: closed.detail || `It was ${closed.reason}.` };
    }
    const done = progress > 0 ? `, and ${Math.floor(100 * progress)}% done` : "";
    return { code: status, message: `It was still ${status.replace("-", " ")} at the end${done}.` };
  }

  /** Gives whether it has used the network. */
  update(nowMs: number): boolean {
    const client = this.#client;
    if (!client) {
      this.#join();
      return true;
    }
    const { upBytes } = client.totals;
    if (this.#swarm.hasUnread) client.excuseSilence(nowMs - this.#updatedMs, nowMs);
    this.#updatedMs = nowMs;
    if (this.ledger.isMeasuring) this.#noteLag(nowMs - client.wakeAtMs);
    try {
      client.update();
      this.#followWorld(client);
      this.#think();
    } catch (error) {
      client.close("fault", `Its code threw: ${oneLine(error)}`);
    }
    if (this.#swarm.plan.admissionData.length > 0) this.#checkAdmission(client);
    if (nowMs >= this.#sampledMs + SAMPLE_MS) this.#sample(client, nowMs);
    return client.totals.upBytes > upBytes;
  }

  stop(): void {
    if (this.#swarm.plan.keepsSeats) this.#client?.disconnect();
    else this.#client?.leave();
  }

  #join(): void {
    const { game, plan, tally } = this.#swarm, { server, room, mode, catchUp, network } = plan;
    const open = plan.transport === "udp" ? openUdp : openPromptWebSocket;
    const client = this.#client = new RemoteClient<Schema>(game, {
      ...{ server, room, mode, catchUp, network, name: this.#name, manual: true },
      presence: plan.rematch,
      // A place may come free at any time in the run.
      retryForMs: Infinity,
      transport: (addresses, listener, signal) =>
        open(addresses, {
          ...listener,
          receive: (datagram) => {
            this.#swarm.reads++;
            listener.receive(datagram);
          },
        }, signal),
      admission: admissionSigner(plan, this.#index, this.#generation),
      resume: {
        load: () => this.#token,
        save: (token) => {
          this.#token = token;
          this.#swarm.saveToken(this.#index, token);
        },
      },
    }, this.#random.bits());
    if (!this.#setback) this.#firstTryMs = performance.now();
    this.#updatedMs = performance.now();
    this.#isJoining = true;
    client.cipher = this.#swarm.cipher;
    if (mode === "lockstep") client.createRunner = this.#swarm.createRunner;
    this.#thinkSeed = this.#random.bits();
    this.#think = attachBot(client, this.#thinkSeed, plan);
    this.ledger.follow(client.totals);
    client.on("confirmation", ({ delayMs }) => {
      if (this.ledger.isMeasuring) tally.confirmation.add(delayMs);
    });
    if (mode === "rollback" && this.#index % Math.ceil(plan.bots / WATCHED_BOTS) === 0) {
      watchFeel(client, () => this.ledger.isMeasuring ? tally.feel : undefined);
    }
    client.on("fault", ({ tick, error }) => {
      const message = `The game's step threw in a bot, on tick ${tick}: ${oneLine(error)}`;
      countCause(tally.faults, { code: "step", message });
    });
    client.on("match", () => this.#rest());
    let wasAway = false;
    client.on("status", (status) => {
      if (status === "live" || status === "catching-up") this.#setback = undefined;
      if (status === "live") this.#arrive(performance.now());
      if (client.closed?.reason === "finished") {
        if (wasAway) this.ledger.loseSeat();
        this.#giveWay(performance.now());
      }
      this.#countTry(client);
      if (status === "closed") this.#persist(client);
      wasAway = status === "reconnecting";
    });
  }

  /** A game's bot may remember rows, which belong to one world, so in another it starts afresh. */
  #followWorld(client: RemoteClient): void {
    const { confirmed } = client;
    if (confirmed === this.#world) return;
    this.#world = confirmed;
    this.#think = attachBot(client, this.#thinkSeed, this.#swarm.plan);
  }

  #arrive(nowMs: number): void {
    const { plan, tally } = this.#swarm;
    if (this.#isJoining) tally.join.add(nowMs - this.#firstTryMs);
    if (this.isResting) this.#measureAtMs = Math.max(this.#measureAtMs, nowMs + plan.warmupMs);
    this.#churnAtMs = nowMs + plan.churnEveryMs * (0.5 + this.#random.float());
    this.#isJoining = this.isResting = false;
    this.hasPlayed = this.#swarm.hasPlayed = true;
  }

  /** A bot that played on without its data would test something other than what was asked. */
  #checkAdmission(client: RemoteClient): void {
    if (this.#isAdmissionChecked || client.status !== "live") return;
    const player = client.confirmed?.players.at(client.seat!);
    // Until its own join is confirmed, the seat may show whoever had it before.
    if (player?.name !== this.#name) return;
    this.#isAdmissionChecked = true;
    this.#wasAdmissionIgnored = !isAdmittedId(player.id);
    if (this.#wasAdmissionIgnored) client.leave();
  }

  #noteLag(lagMs: number): void {
    const { tally } = this.#swarm;
    tally.lag.add(lagMs);
    if (lagMs > HARMLESS_LAG_MS) tally.lateMs += lagMs - HARMLESS_LAG_MS;
  }

  /** What need not be done on every tick. */
  #sample(client: RemoteClient, nowMs: number): void {
    const { tally, isChurning } = this.#swarm, isLive = client.status === "live";
    if (this.ledger.isMeasuring) {
      tally.measuredMs += nowMs - this.#sampledMs;
      if (isLive) tally.roundTrip.add(client.network.roundTripMs);
    }
    this.#sampledMs = nowMs;
    this.#countTry(client);
    this.ledger.setMeasuring(this.hasPlayed && !this.isResting && nowMs >= this.#measureAtMs);
    if (isLive && isChurning && nowMs >= this.#churnAtMs) this.#churn(client, nowMs);
  }

  #countTry({ problem, isAway, closed }: RemoteClient): void {
    if (!problem || !(isAway || closed) || problem === this.#countedProblem) return;
    this.#countedProblem = problem;
    this.#setback = this.#swarm.strain.blame(problem);
    countCause(this.#swarm.tally.failedTries, this.#setback);
  }

  /** A newcomer gives up on a server that does not answer. One that serves other bots is only busy. */
  #persist({ problem }: RemoteClient): void {
    const isUnanswered = problem?.code === "unreachable" || problem?.code === "silent";
    if (!isUnanswered || !this.#swarm.hasPlayed) return;
    this.#client = undefined;
    this.#joinAtMs = performance.now();
  }

  #churn(client: RemoteClient, nowMs: number): void {
    const kind = (["dropped", "restarted", "left"] as const)[this.#random.int(0, 2)];
    const awayMs = AWAY_MS + MORE_AWAY_MS * this.#random.float();
    this.#swarm.tally.churn[kind]++;
    this.#rest();
    if (kind === "dropped") return client.cut(awayMs);
    if (kind === "left") {
      client.leave();
      return this.#giveWay(nowMs + awayMs);
    }
    client.disconnect();
    this.#client = undefined;
    this.#joinAtMs = nowMs + awayMs;
  }

  /** Makes room for a new player, who comes at `atMs`. */
  #giveWay(atMs: number): void {
    this.#rest();
    this.#generation++;
    this.#client = undefined;
    this.#joinAtMs = atMs;
  }

  /** What it misses by its own choice says nothing about the server, so rates leave it out. */
  #rest(): void {
    this.isResting = true;
    this.#churnAtMs = Infinity;
    this.ledger.setMeasuring(false);
  }
}
