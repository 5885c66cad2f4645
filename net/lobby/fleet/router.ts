import { ENDED, type JoinRefusal, refusal } from "../../protocol/join.ts";
import type { Clock } from "../clock.ts";
import { follows } from "../match_id.ts";
import { givenUp } from "../matches/replay_store.ts";
import type { JoinTarget } from "../store.ts";
import type { Adoption, FleetParts } from "./adoption.ts";
import { memberOf } from "./membership.ts";
import { canOpen, gameKey, type Member } from "./placement.ts";
import { CUT_OFF } from "./registry_client.ts";

const RECOVERING = refusal("unavailable", "The fleet is finding its rooms again. Try again soon.");
const MOVING = refusal("unavailable", "The room is moving to another server. Try again soon.");
const WAITING = refusal(
  "unavailable",
  "The match is waiting for a server of its own version. Try again soon.",
);

/** The `peerUrl` to pass a join on to, or why not; `undefined` if this server should answer. */
type Verdict = string | JoinRefusal | undefined;

/** Decides which server of the fleet takes each join. */
export class Router {
  readonly #parts: FleetParts;
  readonly #adoption: Adoption;
  readonly #clock: Clock;

  constructor(parts: FleetParts, adoption: Adoption, clock: Clock) {
    this.#clock = clock;
    this.#parts = parts;
    this.#adoption = adoption;
  }

  async route(target: JoinTarget): Promise<Verdict> {
    const match = target.follows || target.only ? await this.#presentMatch(target) : undefined;
    return await this.#route(match ? { ...target, match } : target);
  }

  /** The rematch that a token leads on to, or the match that an admission names if it is open. */
  async #presentMatch({ room, game, match, only }: JoinTarget): Promise<string | undefined> {
    const query = { room: room!, match: only, key: gameKey(game), opener: undefined };
    const found = await this.#parts.client.ask((registry, me) => registry.locate(me, query));
    return found?.match && (only || follows(found.match, match!)) ? found.match : undefined;
  }

  /** `looks` bounds how often it looks again, after waiting for a room that was on its way. */
  async #route(target: JoinTarget, looks = 3): Promise<Verdict> {
    const { client, membership, matches, owned, transfers } = this.#parts, { self } = membership;
    const { room, game } = target, key = gameKey(game), chosen = membership.choose(target);
    if (room === undefined) return client.isRegistered ? this.#send(chosen) : CUT_OFF;
    const { roll } = this.#parts;
    const isRecovering = membership.isRecovering || roll.holds(room, this.#clock.now());
    const opens = target.create !== false && !isRecovering && canOpen(chosen, game);
    const opener = opens ? chosen.id : undefined;
    const join = { room, match: target.match, key, opener };
    const found = await client.ask((registry, me) => registry.locate(me, join));
    // Without the registry a server still knows its own matches, and takes their players back.
    if (!found) return target.match && matches.rooms.has(target.match) ? undefined : CUT_OFF;

    const { match, cause } = found, server = found.server && memberOf(found.server);
    const again = (otherwise = MOVING) => looks > 1 ? this.#route(target, looks - 1) : otherwise;
    if (match && await transfers.waitFor(match)) return await again();
    // A match that has ended stays here until the disk and the hook are done with it. The lobby
    // would not know why it ended, and would tell a client of another version to update.
    const ending = target.match && server?.id === self.id && !matches.rooms.has(target.match) &&
      owned.mirrors.get(target.match);
    if (ending && ending.cause !== undefined) return givenUp(ending.cause);
    if (ending && key !== gameKey(self.game)) return ENDED;
    if (server) {
      const isWrong = server.id !== self.id &&
        (target.isForwarded || server.isSuspect || server.peerUrl === self.peerUrl);
      return isWrong ? MOVING : this.#send(server);
    }
    if (cause !== undefined) return givenUp(cause);
    if (!match && target.match) {
      return membership.hasBeenInTouch(2) && !roll.awaitsRooms ? ENDED : RECOVERING;
    }
    if (match ? membership.isRecovering : isRecovering) return RECOVERING;
    // One who returns to a match that no server can run is not told to update: it may yet go on.
    const isAlike = gameKey(chosen.game) === key;
    if (!match || (isAlike ? chosen.id !== self.id : !target.match)) return this.#send(chosen);
    const otherwise = isAlike ? MOVING : WAITING;
    if (!membership.mayAdopt) return otherwise;
    await this.#adoption.adopt(match);
    return await again(otherwise);
  }

  #send(server: Member): Verdict {
    return server.id === this.#parts.client.id ? undefined : server.peerUrl;
  }
}
