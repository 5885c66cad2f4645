import type { Game } from "../../engine/game/contract.ts";
import { ReplayError } from "../../net/record/error.ts";
import { Replay } from "../../net/record/replay.ts";
import { element } from "../parts/dom.ts";
import { kinshipOf, showInOtherBuild } from "./other_build.ts";
import { ReplayBar } from "./replay_bar.ts";
import { ReplayPlayer } from "./replay_player.ts";
import { isViewerFrame } from "./viewer_frame.ts";

/** Opens replay files: with this page's game, or else in the page of the build that made them. */
export class ReplayViewer {
  /** Holds the bar of a replay, or the frame of another build. */
  readonly element: HTMLElement = element("div", { className: "tw-viewer" });
  readonly #game: Game;
  readonly #opened: () => void;
  /** For a replay that this page plays for want of its build, what the server said of that. */
  readonly #missingBuilds = new WeakMap<ReplayPlayer, string>();
  /** What is shown, and its bar if this page plays it. */
  #shown: { readonly element: HTMLElement; readonly bar?: ReplayBar } | undefined;
  /** The newest file's frame, while it is being opened. A later file takes its place. */
  #opening: HTMLElement | undefined;
  /** Why the last file did not open, and where the open replay was paused for that. */
  #refusal: { readonly message: string; readonly atTick: number | undefined } | undefined;

  /** Calls `opened` each time that a file has taken the place of what was shown. */
  constructor(game: Game, opened: () => void) {
    this.#game = game;
    this.#opened = opened;
  }

  get isOpen(): boolean {
    return this.#shown !== undefined;
  }

  /** `undefined` also while another build plays the file. */
  get player(): ReplayPlayer | undefined {
    return this.#shown?.bar?.player;
  }

  /** Why the last file did not open, or the open one has stopped, in a line. */
  get failure(): string | undefined {
    const { player } = this;
    return this.#refusal?.message ??
      (player?.failure && (this.#missingBuilds.get(player) ?? player.failure.message));
  }

  /** Shows `file`. If that fails, what was shown stays, and {@linkcode failure} says why. */
  async open(file: Blob): Promise<void> {
    const frame = element("div", { className: "tw-frame" });
    this.#stopOpening();
    this.#opening = frame;
    this.element.append(frame);
    try {
      const bar = await this.#load(await bytesOf(file), frame);
      if (this.#opening !== frame) return;
      this.#opening = undefined;
      this.#shown?.element.remove();
      this.#shown = { element: bar?.element ?? frame, bar };
      if (bar) frame.replaceWith(bar.element);
      this.#opened();
    } catch (error) {
      frame.remove();
      if (!(error instanceof ReplayError)) throw error;
      if (this.#opening !== frame) return;
      this.player?.pause();
      this.#refusal = { message: error.message, atTick: this.player?.tick };
    }
  }

  /** Moves the replay on. A file that did not open is forgotten once the visitor goes on. */
  update(nowMs: number): void {
    this.#shown?.bar?.update(nowMs);
    if (this.player?.tick !== this.#refusal?.atTick) this.#refusal = undefined;
  }

  dismissFailure(): void {
    this.#refusal = undefined;
    if (this.player) this.player.failure = undefined;
  }

  close(): void {
    this.#stopOpening();
    this.#shown?.element.remove();
    this.#shown = undefined;
  }

  #stopOpening(): void {
    this.dismissFailure();
    this.#opening?.remove();
    this.#opening = undefined;
  }

  /** Gives the bar of a replay that this page plays, or else fills `frame`. */
  async #load(bytes: Uint8Array, frame: HTMLElement): Promise<ReplayBar | undefined> {
    const replay = Replay.open(bytes);
    // A frame was chosen for its file by its parent.
    const { isOwn, missingBuild } = isViewerFrame()
      ? { isOwn: true }
      : await kinshipOf(replay, this.#game);
    if (isOwn) {
      try {
        const bar = new ReplayBar(new ReplayPlayer(replay, this.#game));
        if (missingBuild) this.#missingBuilds.set(bar.player, missingBuild);
        return bar;
      } catch (cause) {
        throw missingBuild && cause instanceof ReplayError
          ? new ReplayError(missingBuild, { cause })
          : cause;
      }
    }
    await showInOtherBuild(bytes, frame);
    return undefined;
  }
}

/** A folder can be dropped too, and a file can go away after it was chosen. */
async function bytesOf(file: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    throw new ReplayError("That cannot be read as a file.", { cause });
  }
}
