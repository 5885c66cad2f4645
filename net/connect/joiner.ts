import type { GameIdentity } from "../../engine/game/rules.ts";
import type { Settings } from "../../engine/game/settings.ts";
import { type JoinReply, type JoinRequest, refusal } from "../protocol/join.ts";
import type { ConnectOptions, ResumeStore } from "./connection.ts";
import { type NoAnswer, Servers, serverUrl } from "./servers.ts";

/** Gets tickets: with the resume token while that works, and else as a newcomer. */
export class Joiner {
  readonly servers: Servers;
  readonly #game: GameIdentity;
  readonly #options: ConnectOptions;
  readonly #store: ResumeStore | undefined;
  #token: string | undefined;
  /** Whether a token was refused, so that the next seat is not the old one. */
  #lostSeat = false;
  #wasGranted = false;

  constructor(game: GameIdentity, options: ConnectOptions) {
    const url = serverUrl(options.server), { room, spectate, resume } = options;
    this.#game = game;
    this.#options = options;
    this.servers = new Servers(url);
    this.#store = resume === false
      ? undefined
      : resume ?? tabStore(`tickwire ${url} ${game.name} ${room ?? ""} ${!!spectate}`);
    this.#token = this.#store?.load();
  }

  /** Whether a join can be repeated at no cost. Each of a newcomer's reserves another seat. */
  get hasToken(): boolean {
    return this.#token !== undefined;
  }

  /** Makes one try. It never rejects. */
  async join(signal: AbortSignal): Promise<JoinReply | NoAnswer> {
    const request = await this.#request().catch((error) =>
      refusal("admission", `No admission could be had: ${error?.message ?? error}`)
    );
    if ("refused" in request) return request;
    const reply = await this.servers.ask(request, signal);
    if (!("refused" in reply)) {
      const seatKept = this.#lostSeat && !this.#options.spectate ? false : reply.ticket.seatKept;
      this.#lostSeat = false;
      this.#wasGranted = true;
      this.keep(reply.resume);
      return { ...reply, ticket: { ...reply.ticket, seatKept } };
    }
    if (!this.hasToken || (reply.refused !== "resume" && reply.refused !== "ended")) return reply;
    this.keep(undefined);
    // One who played that match should hear that it is over, and not wake up in another.
    if (reply.refused === "ended" && this.#wasGranted) return reply;
    this.#lostSeat = true;
    return await this.join(signal);
  }

  /** Replaces the token, or forgets it. */
  keep(token: string | undefined): void {
    this.#token = token;
    this.#store?.save(token);
  }

  async #request(): Promise<JoinRequest> {
    const game = this.#game, { room, name, spectate, settings, admission } = this.#options;
    if (this.hasToken) return { game, resume: this.#token };
    const signed = typeof admission === "function" ? await admission() : admission;
    return { game, room, name, spectate, settings: settings as Settings, admission: signed };
  }
}

/** Storage that outlives a reload and is not shared between tabs, so two tabs are two players. */
function tabStore(key: string): ResumeStore | undefined {
  // Deno has a `sessionStorage` too, which all the connections of a process would share.
  if (!("document" in globalThis)) return undefined;
  const attempt = <V>(use: () => V): V | undefined => {
    try {
      return use();
    } catch {
      return undefined; // A browser may forbid storage, and then a reload is a new player.
    }
  };
  return {
    load: () => attempt(() => sessionStorage.getItem(key) ?? undefined),
    save: (token) =>
      attempt(() => token ? sessionStorage.setItem(key, token) : sessionStorage.removeItem(key)),
  };
}
