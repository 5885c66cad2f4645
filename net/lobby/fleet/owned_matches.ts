import type { Chunk } from "../../record/recorder.ts";
import { type Clock, within } from "../clock.ts";
import { STORE_PATIENCE_MS } from "../matches/life_cycle.ts";
import type { ReplayStore } from "../matches/replay_store.ts";
import type { Outcome } from "../matches/replay_writer.ts";
import type { MatchResult } from "../store.ts";
import type { Epitaphs } from "./epitaphs.ts";
import type { LocalCopies } from "./local_copies.ts";
import { Mirror } from "./mirror.ts";
import type { Ownership, Registry } from "./registry.ts";
import type { RegistryClient } from "./registry_client.ts";
import { Replicator } from "./replicator.ts";
import type { Transfers } from "./transfers.ts";

const RETRY_MS = 250;

/** What the matches of a fleet's server are kept with. */
export interface OwnedMatchesParts {
  /** The name of the server's game. */
  readonly gameName: string;
  readonly clock: Clock;
  readonly transfers: Transfers;
  readonly epitaphs: Epitaphs;
  /** `undefined` on a server that keeps no replays. */
  readonly copies: LocalCopies | undefined;
  /** Whether the registry has every build that the replays name. */
  areBuildsShared(): boolean;
}

/**
 * Keeps the matches that one server of a fleet owns in the registry, with a copy on its disk. Only
 * a write under the newest fence is a commit, so a deposed owner reports no result.
 */
export class OwnedMatches implements ReplayStore {
  readonly mirrors = new Map<string, Mirror>();
  readonly #client: RegistryClient;
  readonly #parts: OwnedMatchesParts;
  readonly #replicator: Replicator;

  constructor(client: RegistryClient, parts: OwnedMatchesParts) {
    this.#client = client;
    this.#parts = parts;
    const { clock, copies, areBuildsShared: maySend } = parts;
    this.#replicator = new Replicator(client, this.mirrors, {
      clock,
      maySend,
      writer: copies?.writer,
    });
  }

  /** Makes a place for a match that the registry has just given this server. */
  own(ownership: Ownership): Mirror {
    const mirror = new Mirror(ownership);
    this.mirrors.set(mirror.match, mirror);
    return mirror;
  }

  /** Starts the match's file, or goes on after `writtenBytes` of it. */
  keepCopy(mirror: Mirror, writtenBytes = 0): void {
    mirror.hasCopy = true;
    this.#parts.copies?.open(mirror.match, writtenBytes);
  }

  append(match: string, chunk: Chunk): void {
    this.mirrors.get(match)!.append(chunk);
    this.#parts.copies?.writer.append(match, chunk);
  }

  async amend(match: string, chunk: Chunk): Promise<void> {
    const mirror = this.mirrors.get(match);
    if (!mirror) await this.#parts.copies?.writer.amend(match, chunk);
    else if (mirror.postscript) mirror.postscript.push(chunk);
    else this.append(match, chunk);
  }

  commit(match: string): Promise<boolean> {
    return this.#replicator.flush(this.mirrors.get(match)!);
  }

  async commitResult(result: MatchResult): Promise<Outcome> {
    const mirror = this.mirrors.get(result.match)!;
    mirror.outcome = result;
    mirror.needs = this.#parts.gameName;
    return await this.#conclude(mirror) ? "durable" : undefined;
  }

  async commitEnd(match: string, cause: string | undefined): Promise<boolean> {
    const mirror = this.mirrors.get(match)!;
    mirror.cause = cause;
    if (!await this.#conclude(mirror)) return false;
    this.#parts.epitaphs.add(mirror);
    return true;
  }

  async retire(match: string): Promise<void> {
    const mirror = this.mirrors.get(match)!, writer = this.#parts.copies?.writer;
    // Until the disk has the whole replay, and knows it for the last, the registry has the only one.
    if (await writer?.end(match)) await writer?.seal(match);
    await this.#letGo(mirror, async (registry, me) => {
      // The registry must know a match by one or the other, or an admission could open it again.
      await this.#parts.epitaphs.send(registry, me);
      await registry.retire(me, mirror, mirror.cause);
    });
    this.#client.remember(mirror);
    await this.#parts.transfers.during(match, this.#closeCopy(mirror, !mirror.isAbandoned));
  }

  suspend(match: string, hasFailed: boolean): Promise<void> {
    const mirror = this.mirrors.get(match)!;
    const vacated = this.#letGo(mirror, (registry, me) => registry.vacate(me, mirror, hasFailed));
    return this.#parts.transfers.during(match, vacated.then(() => this.#closeCopy(mirror, false)));
  }

  /** Gives up whatever the registry has not taken. */
  stop(): void {
    for (const mirror of this.mirrors.values()) mirror.abandon();
    this.#replicator.stop();
  }

  async #conclude(mirror: Mirror): Promise<boolean> {
    const { copies } = this.#parts;
    if (mirror.end === "none") mirror.end = "due";
    // Should the registry never take the end, the disk has it. But only a stored end is sealed.
    copies?.writer.durable(mirror.match);
    if (!await this.#replicator.flush(mirror)) return false;
    mirror.end = "stored";
    return await copies?.seal(mirror.match) ?? true;
  }

  async #letGo(
    mirror: Mirror,
    command: (registry: Registry, me: string) => Promise<void>,
  ): Promise<void> {
    mirror.postscript = [];
    // A registry that has come back empty is given the match again, before it is told this.
    while (await this.#replicator.flush(mirror) && !await this.#client.tell(command)) {
      await this.#parts.clock.sleep(RETRY_MS);
    }
  }

  /** The file is written to its end before the match can come back and start another. */
  async #closeCopy(
    { match, fence, postscript = [], hasCopy, end, standing }: Mirror,
    hasEndedHere: boolean,
  ): Promise<void> {
    const { copies, clock } = this.#parts;
    this.mirrors.delete(match);
    if (!copies || !hasCopy) return;
    for (const chunk of postscript) copies.writer.append(match, chunk);
    const settle = async (): Promise<void> => {
      // Not before the file is closed: a full disk may have yet to make it.
      await copies.writer.close(match);
      if (copies.writer.has(match)) return;
      if (hasEndedHere) await copies.keep(match);
      else if (standing === "lost") await copies.setAside(match);
      else copies.left.set(match, { fence, hasEnded: end !== "none" });
    };
    await within(clock, STORE_PATIENCE_MS, settle());
  }
}
