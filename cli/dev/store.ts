import type { Rules } from "../../engine/game/rules.ts";
import type { MatchLabel, MatchResult, MatchStore, StoreHost } from "../../net/lobby/store.ts";
import type { CloseReason } from "../../net/protocol/close.ts";
import type { JoinRefusal } from "../../net/protocol/join.ts";
import type { Build } from "../../net/record/build.ts";
import type { Chunk } from "../../net/record/container.ts";
import type { Archive } from "./archive.ts";
import { KeptMatch, type SequelOptions } from "./kept_match.ts";

/**
 * Keeps a development server's matches in memory. An edit is a handover: each room is released, and
 * restored in a new epoch under the new rules, and its clients come back as after any restart.
 */
export class DevStore implements MatchStore {
  readonly resumesFaults = true;
  readonly #matches = new Map<string, KeptMatch>();
  /** Those whose rooms are open. The others wait for rules that can run them. */
  readonly #running = new Set<KeptMatch>();
  readonly #archive: Archive | undefined;
  readonly #refusal: () => Promise<JoinRefusal | undefined>;
  #game: Rules;
  #host!: StoreHost;

  /** `refusal` waits until the newest edit has been dealt with, and says why play is paused. */
  constructor(
    game: Rules,
    archive: Archive | undefined,
    refusal: () => Promise<JoinRefusal | undefined>,
  ) {
    this.#game = game;
    this.#archive = archive;
    this.#refusal = refusal;
  }

  /** Closes every room, and keeps its match. */
  async pause(): Promise<void> {
    await Promise.all(Array.from(this.#running, ({ label }) => this.#host.release(label.id)));
  }

  /**
   * Goes on with every match under `game`, which the server has by now, and gives what the author
   * should be told. It throws what the game throws, and then each match is still kept.
   */
  async resume(game: Rules, options: SequelOptions): Promise<string[]> {
    if (game.name !== this.#game.name) {
      // A page keeps its resume token under the game's name, so no one could come back to a seat.
      this.#matches.clear();
      this.#game = game;
      return [`The game has another name, so its matches have been closed.`];
    }
    const sequels = Array.from(this.#matches.values(), (match) => {
      return { match, ...match.sequel(game, options) };
    });
    this.#game = game;
    for (const { match, chunks, bytes } of sequels) {
      const { label } = match;
      match.advance(game);
      this.#running.add(match);
      for (const chunk of chunks) this.append(label.id, chunk);
      await this.#host.restore({ label, epoch: match.epoch, bytes }).catch((error) => {
        this.close(label.id, "restarting");
        throw error;
      });
    }
    return sequels.flatMap(({ match, notice }) =>
      notice ? `Room ${match.label.room}: ${notice}` : []
    );
  }

  start(host: StoreHost): Promise<void> {
    this.#host = host;
    return Promise.resolve();
  }

  route(): Promise<JoinRefusal | undefined> {
    return this.#refusal();
  }

  create(label: MatchLabel): Promise<number> {
    const match = new KeptMatch(label, this.#game);
    this.#matches.set(label.id, match);
    this.#running.add(match);
    return Promise.resolve(match.epoch);
  }

  append(id: string, chunk: Chunk): void {
    const match = this.#matches.get(id)!;
    if (match.hasHead) this.#archive?.append(match.replayId, chunk);
    else this.#archive?.open(match.replayId, match.epoch, chunk);
    match.append(chunk);
  }

  finish(result: MatchResult): void {
    this.#host.report(result);
  }

  close(id: string, reason: CloseReason): void {
    const match = this.#matches.get(id)!;
    this.#running.delete(match);
    this.#archive?.close(match.replayId);
    if (reason !== "restarting") this.#matches.delete(id);
  }

  setBuild(build: Build | Promise<Build | undefined>): void {
    this.#archive?.setBuild(Promise.resolve(build));
  }

  async readBuild(hash: string): Promise<Build | undefined> {
    return await this.#archive?.readBuild(hash);
  }

  async stop(): Promise<void> {
    await this.#archive?.stop();
  }
}
