import { LARGE_STATES, type StateAck } from "../protocol/client_messages.ts";
import {
  DOWNLOAD_GRACE_MS,
  MAX_BACKLOG_MS,
  MAX_DOWNLOAD_MS,
  MAX_PLAIN_STATE_PARTS,
} from "../protocol/limits.ts";
import type { History } from "./history.ts";
import { StateDownload } from "./state_download.ts";
import type { CodedState } from "./state_shelf.ts";

/** Coding a State costs the room time, so one client gets a new one at most this often. */
export const STATE_INTERVAL_MS = 500;
/** A State of this many parts costs less to send anew than the frames of a long outage do. */
const FEW_PARTS = 16;
/** A slow State was of no use if the client asks for another within this time of getting it. */
const FUTILE_WITHIN_MS = 2000;
/** An outage can spoil one. This many in a row will not be followed by a good one. */
const MAX_FUTILE = 2;

/** Decides which State one client is sent, and when to tell it that none will get there. */
export class StateFeed {
  download: StateDownload | undefined;
  /** Why this client cannot be given the world, in words for its player. */
  failure: string | undefined;
  readonly #history: History;
  /** How long a State waits for a client that has gone silent. */
  readonly #holdTicks: number;
  /** A State from this tick or later is to be sent, once the room has coded one. */
  #wantedTick: number | undefined;
  /** Whether the client asked for what is wanted or under way. If not, it may be replaced. */
  #isRequested = false;
  #requestedMs = -Infinity;
  #isRepair = false;
  /** Whether it has neither asked for a State nor gone on with one. */
  #isNew = true;
  #takesLarge = false;
  /** The tick on which a State arrived that was already older than any backlog is. */
  #staleTick = -Infinity;
  #futile = 0;

  constructor(history: History, keepSeatMs: number) {
    this.#history = history;
    this.#holdTicks = keepSeatMs / history.world.tickMs;
  }

  /** Whether the client has nothing to show until more than a few parts have come. */
  get isAwaited(): boolean {
    return this.#isRequested && !this.#isRepair && (this.download?.parts ?? 0) > FEW_PARTS;
  }

  /** Starts a State, unless one is under way. `isRepair` says that the client has a wrong world. */
  request(isRepair: boolean, nowMs: number): void {
    this.#isRepair = isRepair;
    if (this.#isRequested || nowMs - this.#requestedMs < STATE_INTERVAL_MS) return;
    const wasFutile = !isRepair && this.#msSince(this.#staleTick) < FUTILE_WITHIN_MS;
    this.#futile = wasFutile ? this.#futile + 1 : 0;
    this.#requestedMs = nowMs;
    this.#isNew = false;
    this.#want(true);
  }

  /** Starts a periodic State, unless that would cut another short. */
  offer(): void {
    const isBusy = this.#wantedTick !== undefined || this.download?.sent === false;
    if (!this.#isRequested && !isBusy) this.#want(false);
  }

  acknowledge(ack: StateAck): void {
    if (ack.tick === LARGE_STATES.tick) this.#takesLarge = true;
    else if (this.#isNew) this.#resume(ack);
    const { download } = this;
    download?.acknowledge(ack);
    if (download?.progress !== 1) return;
    if (this.#msSince(download.state.tick) > MAX_BACKLOG_MS) {
      this.#staleTick = this.#history.world.tick;
    }
    this.#drop();
  }

  /** To be called before each send. */
  update(): void {
    this.#takeWanted();
    const { download } = this, { world, states } = this.#history;
    if (!download) return;
    const { state, parts, progress } = download, ageMs = this.#msSince(state.tick);
    if (ageMs > MAX_BACKLOG_MS && (parts <= FEW_PARTS || !this.#isRequested)) return this.#drop();
    if (!this.#isRequested) return;
    states.hold(state, world.tick + this.#holdTicks, false);
    if (ageMs > DOWNLOAD_GRACE_MS + progress * MAX_DOWNLOAD_MS) {
      const share = Math.floor(100 * progress), minutes = Math.round(ageMs / 60_000);
      this.failure = `The world is ${sizeOf(state)}, and this connection is too slow for it: ` +
        `${share}% came in ${minutes} minutes.`;
    }
  }

  #want(isRequested: boolean): void {
    this.#drop();
    this.#isRequested = isRequested;
    // An earlier one could show another player in this client's seat.
    this.#wantedTick = this.#history.world.tick;
    this.#takeWanted();
  }

  #takeWanted(): void {
    if (this.#wantedTick === undefined) return;
    const state = this.#history.states.take(this.#wantedTick);
    if (!state) return;
    this.#wantedTick = undefined;
    const download = new StateDownload(state);
    const isTooLarge = download.parts > MAX_PLAIN_STATE_PARTS && !this.#takesLarge;
    if (!this.#isRequested) {
      if (!isTooLarge) this.download = download;
    } else if (isTooLarge) {
      this.failure = `The world is ${
        sizeOf(state)
      }, and this client takes at most 4 MB. Update it.`;
    } else if (this.#futile >= MAX_FUTILE) {
      this.failure = `The world is ${sizeOf(state)}, and this client has fetched it twice to no ` +
        "avail. Update the client, or use a faster connection.";
    } else this.#start(download);
  }

  /** A new session that reports on a State has had some of it from an earlier one. */
  #resume({ tick, received }: StateAck): void {
    const state = received.length > 0 && this.#history.states.find(tick);
    if (!state) return;
    this.#drop();
    this.#isNew = false;
    this.#isRequested = true;
    this.#start(new StateDownload(state));
  }

  #start(download: StateDownload): void {
    const { world, states } = this.#history;
    this.download = download;
    states.hold(download.state, world.tick + this.#holdTicks, true);
  }

  #drop(): void {
    if (this.download && this.#isRequested) this.#history.states.release(this.download.state);
    this.download = this.#wantedTick = undefined;
    this.#isRequested = false;
  }

  #msSince(tick: number): number {
    const { world } = this.#history;
    return (world.tick - tick) * world.tickMs;
  }
}

function sizeOf({ bytes: { length } }: CodedState): string {
  return length < 1e6 ? `${Math.ceil(length / 1e3)} kB` : `${(length / 1e6).toFixed(1)} MB`;
}
