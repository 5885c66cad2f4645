import { rulesOf } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { Client } from "../client/client.ts";
import type { Member } from "../client/member.ts";
import {
  type JoinGrant,
  type JoinRefusal,
  type JoinReply,
  type JoinRequest,
  type LocalJoin,
  refusal,
} from "../protocol/join.ts";
import type { LeaveReply } from "../protocol/leave.ts";
import type { ConnectOptions } from "./connection.ts";
import { departuresFrom } from "./departure.ts";
import { type NoAnswer, Servers, serverUrl } from "./servers.ts";
import { type TabStore, tabStore } from "./tab_store.ts";

/** What a joiner needs of its client. */
type Applicant = Pick<Client, "game" | "party" | "closed" | "isEnding" | "sessionId" | "learn">;

/** Talks to the lobby. It gets tickets with the resume token while that works, and else anew. */
export class Joiner {
  readonly servers: Servers;
  /** Until this resolves it must not join: a seat may be about to come free, or a token to be void. */
  waiting: Promise<unknown> | undefined;
  /** The request that is under way. There is never more than one. */
  asking: Promise<unknown> | undefined;
  grant: JoinGrant | undefined;
  token: string | undefined;
  /** Whether a server has seated only the first of the players who came as newcomers. */
  isShort = false;
  readonly #client: Applicant;
  readonly #options: ConnectOptions;
  #store: TabStore | undefined;
  /** Whether a token was refused, so that the next seat is not the old one. */
  #lostSeat = false;

  constructor(client: Applicant, options: ConnectOptions) {
    const url = serverUrl(options.server), { room, spectate, resume } = options;
    this.#client = client;
    this.#options = options;
    this.servers = new Servers(url);
    const key = `tickwire ${url} ${client.game.name} ${room ?? ""} ${!!spectate}`;
    this.#store = resume === false ? undefined : resume ?? tabStore(key);
    const load = (): void => void (this.token = this.#store?.load());
    const waits = departuresFrom(url);
    if (this.#store?.ready) waits.push(this.#store.ready.then(load));
    else load();
    if (waits.length > 0) this.waiting = Promise.all(waits).then(() => this.waiting = undefined);
  }

  /** Whether a join can be repeated at no cost. Each of a newcomer's reserves another seat. */
  get hasToken(): boolean {
    return this.token !== undefined;
  }

  /** Makes one try. It never rejects. */
  async join(signal: AbortSignal): Promise<JoinReply | NoAnswer> {
    const { hasToken, grant } = this, client = this.#client;
    const reply = await this.#ask(() => this.#request(), signal);
    if (!("refused" in reply)) {
      const seatKept = this.#lostSeat && !this.#options.spectate ? false : reply.ticket.seatKept;
      this.#lostSeat = false;
      return { ...reply, ticket: { ...reply.ticket, seatKept } };
    }
    if ("outcome" in reply && reply.outcome) client.learn(reply.outcome);
    if (!hasToken || (reply.refused !== "resume" && reply.refused !== "ended")) return reply;
    this.keep(undefined);
    // One who played that match should hear that it is over, and not wake up in another.
    if (client.isEnding || (reply.refused === "ended" && grant)) return reply;
    this.#lostSeat = true;
    return await this.join(signal);
  }

  /** Asks for one more seat on the client's session. It never rejects. */
  add(member: Member, signal: AbortSignal): Promise<JoinReply | NoAnswer> {
    return this.#ask(async () => {
      const locals = [await entrantOf(member)];
      return { resume: this.token, session: this.#client.sessionId, locals };
    }, signal);
  }

  /** Asks how the match ended, by a join that leaves the session as it is. It never rejects. */
  async askOutcome(signal: AbortSignal): Promise<void> {
    const request = { resume: this.token, session: this.#client.sessionId };
    const reply = await this.#ask(() => Promise.resolve(request), signal);
    this.#client.learn("outcome" in reply ? reply.outcome : undefined);
  }

  /** Gives up one seat of several. It never rejects. */
  drop(seat: number, signal: AbortSignal): Promise<LeaveReply | NoAnswer> {
    return this.#track(async () => {
      const reply = await this.servers.leave({ resume: this.token!, seat }, signal);
      if ("left" in reply && reply.resume) this.keep(reply.resume);
      return reply;
    });
  }

  /** Replaces the token, or forgets it. */
  keep(token: string | undefined): void {
    this.token = token;
    this.#store?.save(token);
  }

  /** Empties the store and lets go of it, since another connection may use it from now on. */
  retire(): void {
    const store = this.#store;
    this.#store = undefined;
    store?.save(undefined);
  }

  #ask(
    fields: () => Promise<Omit<JoinRequest, "game">>,
    signal: AbortSignal,
  ): Promise<JoinReply | NoAnswer> {
    return this.#track(async () => {
      const request = await orRefusal(fields(), signal);
      if ("refused" in request) return request;
      if (this.#client.closed) return refusal("ended", "The connection is closed.");
      const game = rulesOf(this.#client.game).identity, { presence = true } = this.#options;
      const reply = await this.servers.ask(
        { game, ...request, ...presence && { presence } },
        signal,
      );
      if ("refused" in reply) return reply;
      this.grant = reply;
      this.isShort = !request.resume && !!request.locals && !reply.ticket.seats;
      this.keep(reply.resume);
      return reply;
    });
  }

  #track<R>(request: () => Promise<R>): Promise<R> {
    return this.asking = request().finally(() => this.asking = undefined);
  }

  async #request(): Promise<Omit<JoinRequest, "game">> {
    if (this.hasToken) return { resume: this.token };
    const { room, create, spectate, settings, reserve } = this.#options;
    const [first, ...locals] = await Promise.all(this.#client.party.enrol().map(entrantOf));
    return {
      ...{ room, create, spectate, settings: settings as Settings, ...first },
      ...locals.length > 0 && { locals },
      // Those for whom seats were held have come by now, or will not.
      ...!this.grant && { reserve },
    };
  }
}

async function entrantOf({ entrant, options: { admission } }: Member): Promise<LocalJoin> {
  return { ...entrant, admission: typeof admission === "function" ? await admission() : admission };
}

/** The game's function for an admission may throw, or hang and so hold up every later request. */
function orRefusal<T>(request: Promise<T>, signal: AbortSignal): Promise<T | JoinRefusal> {
  const none = (cause: string): JoinRefusal =>
    refusal("admission", `No admission could be had: ${cause}`);
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve({ ...none("it took too long."), retry: true }));
    request.then(resolve, (error) => resolve(none(error?.message ?? error)));
  });
}
