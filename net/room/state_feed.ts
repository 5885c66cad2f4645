import { LARGE_STATES, type StateAck } from "../protocol/client_messages.ts";
import {
  DOWNLOAD_GRACE_MS,
  MAX_BACKLOG_MS,
  MAX_DOWNLOAD_MS,
  MAX_PLAIN_STATE_PARTS,
} from "../protocol/limits.ts";
import type { Feed } from "./feed.ts";
import { StateDownload } from "./state_download.ts";
import type { CodedState } from "./state_shelf.ts";

/** Coding a State costs the room time, so one client gets a new one at most this often. */
export const STATE_INTERVAL_MS = 500;
/** A State is futile if its client asks for another before it has caught up. One may be bad luck. */
const MAX_FUTILE = 2;

/** Decides which State one client is sent, and when to tell it that none will get there. */
export class StateFeed {
  download: StateDownload | undefined;
  /** Why this client cannot be given the world, in words for its player. */
  failure: string | undefined;
  readonly #feed: Feed;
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
  /** The requested States that have arrived since the client last had the present, or was away. */
  #futile = 0;
  /** The tick that the last of those shows. */
  #arrivedStateTick = 0;
  #updatedTick = 0;

  constructor(feed: Feed, keepSeatMs: number) {
    this.#feed = feed;
    this.#holdTicks = keepSeatMs / feed.world.tickMs;
  }

  /** Whether the client has nothing to show until a State has come, and the frames after it. */
  get isAwaited(): boolean {
    return !this.#isRepair && (this.#isRequested || this.#futile > 0);
  }

  /** Starts a State, unless one is under way. `isRepair` says that the client has a wrong world. */
  request(isRepair: boolean, nowMs: number): void {
    this.#isRepair = isRepair;
    if (this.#isRequested || nowMs - this.#requestedMs < STATE_INTERVAL_MS) return;
    // A client that asks this soon has found the State unsound, which is no fault of its link.
    if (isRepair || this.#msSince(this.#arrivedStateTick) <= MAX_BACKLOG_MS) this.#futile = 0;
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
    if (this.#isRequested) {
      this.#futile++;
      this.#arrivedStateTick = download.state.tick;
    }
    this.#drop();
  }

  /** To be called before each send. `isBehind` says that the client lacks a backlog of frames. */
  update(isBehind: boolean): void {
    const { world, states } = this.#feed;
    const wasAway = this.#msSince(this.#updatedTick) > MAX_BACKLOG_MS;
    this.#updatedTick = world.tick;
    if (wasAway || !isBehind) this.#futile = 0;
    this.#takeWanted();
    const { download } = this;
    if (!download) return;
    const { state, progress } = download, ageMs = this.#msSince(state.tick);
    // A fresh State spares the client a long backlog, and here no progress is lost by it.
    const isDispensable = !this.#isRequested || (wasAway && download.arrivedParts === 0);
    if (ageMs > MAX_BACKLOG_MS && isDispensable) return this.#drop();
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
    this.#wantedTick = this.#feed.world.tick;
    this.#takeWanted();
  }

  #takeWanted(): void {
    if (this.#wantedTick === undefined) return;
    const state = this.#feed.states.take(this.#wantedTick);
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
    const state = received.length > 0 && this.#feed.states.find(tick);
    if (!state) return;
    this.#drop();
    this.#isNew = false;
    this.#isRequested = true;
    this.#start(new StateDownload(state));
  }

  #start(download: StateDownload): void {
    const { world, states } = this.#feed;
    this.download = download;
    states.hold(download.state, world.tick + this.#holdTicks, true);
  }

  #drop(): void {
    if (this.download && this.#isRequested) this.#feed.states.release(this.download.state);
    this.download = this.#wantedTick = undefined;
    this.#isRequested = false;
  }

  #msSince(tick: number): number {
    const { world } = this.#feed;
    return (world.tick - tick) * world.tickMs;
  }
}

function sizeOf({ bytes: { length } }: CodedState): string {
  return length < 1e6 ? `${Math.ceil(length / 1e3)} kB` : `${(length / 1e6).toFixed(1)} MB`;
}
