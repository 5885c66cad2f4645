import { type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { JoinTarget } from "../../lobby/store.ts";
import type { Membership } from "./membership.ts";
import type { Registry } from "./registry.ts";
import { canOpen, gameKey, type Member } from "./routing.ts";

const CUT_OFF = refusal("unavailable", "The fleet cannot reach its Redis. Try again soon.");
const RECOVERING = refusal("unavailable", "The fleet is finding its rooms again. Try again soon.");
const MOVING = refusal("unavailable", "The room is moving to another server. Try again soon.");
const ENDED = refusal("ended", "That match is over. Join without the resume token.");

/** What routing needs of the matches on this server. */
export interface LocalMatches {
  /** Whether the match's room is running here. */
  runs(match: string): boolean;
  /** Waits a little for a match that is arriving or leaving. False at once for any other. */
  settled(match: string): Promise<boolean>;
  /** Takes a vacant match, unless another server is quicker. */
  adopt(match: string): Promise<void>;
}

/** The `peerUrl` to pass a join on to, or why not; `undefined` if this server should answer. */
export type Route = string | JoinRefusal | undefined;

/** Decides which server of the fleet takes each join. */
export class Router {
  readonly #registry: Registry;
  readonly #membership: Membership;
  readonly #matches: LocalMatches;

  constructor(registry: Registry, membership: Membership, matches: LocalMatches) {
    this.#registry = registry;
    this.#membership = membership;
    this.#matches = matches;
  }

  /** `looks` bounds how often it looks again, after waiting for a room that was on its way. */
  async route(target: JoinTarget, looks = 3): Promise<Route> {
    const membership = this.#membership, matches = this.#matches, { self } = membership;
    const chosen = membership.choose(target);
    if (target.room === undefined) {
      return this.#registry.isRegistered ? this.#send(chosen) : CUT_OFF;
    }
    const mayOpen = canOpen(chosen, target.game), { isRecovering } = membership;
    const found = await this.#registry.locate(
      target,
      mayOpen && !isRecovering ? chosen : undefined,
    );
    // Without Redis a server still knows its own matches, and takes their players back.
    if (!found) return target.match && matches.runs(target.match) ? undefined : CUT_OFF;

    const { match, server } = found;
    const again = () => looks > 1 ? this.route(target, looks - 1) : MOVING;
    if (match && await matches.settled(match)) return await again();
    if (server) {
      const isWrong = server.id !== self.id &&
        (target.isForwarded || server.isSuspect || server.peerUrl === self.peerUrl);
      return isWrong ? MOVING : this.#send(server);
    }
    if (!match && target.match) return membership.hasBeenInTouch(2) ? ENDED : RECOVERING;
    if (isRecovering) return RECOVERING;
    const isAlike = gameKey(chosen.game) === gameKey(target.game);
    if (!match || chosen.id !== self.id || !isAlike) return this.#send(chosen);
    if (mayOpen) await matches.adopt(match);
    return mayOpen ? await again() : MOVING;
  }

  #send(server: Member): Route {
    return server.id === this.#registry.id ? undefined : server.peerUrl;
  }
}
