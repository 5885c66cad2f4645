// When the registry starts a new era it may have forgotten anything, and only the servers that lived
// through the last one know what happened in it. So each notes who has not come back yet.
import { encodeText } from "../../../engine/state/text.ts";
import { crc32 } from "../../record/crc32.ts";
import type { ServerRecord, Testimony } from "./placement.ts";

/** For how many lease periods a server that has not come back is waited for. */
export const AWAITED_LEASES = 15;
/** Stands for every room's name. */
const ALL_NAMES = "*";
const DIGEST_LENGTH = 4;

/** Whether the matches that a server held through a long silence are still its own. */
export type Verdict = "kept" | "lost";

interface Absentee {
  readonly record: ServerRecord;
  readonly sinceMs: number;
  /** Whether another process has its address, so that it cannot be merely paused. */
  isReplaced: boolean;
}

/** What one server knows of those that were in its fleet when the registry last lost its memory. */
export class RollCall {
  era = "";
  readonly #process: string;
  readonly #leaseMs: number;
  /** The other servers, as of the last census. */
  #peers: readonly ServerRecord[] = [];
  readonly #absent = new Map<string, Absentee>();
  #former: Testimony["former"];
  /** When its lease was last renewed: by the registry's clock, and no later than this by its own. */
  #seenMs = 0;
  #renewedMs = -Infinity;
  #awakeMs = Infinity;
  /** Whether the process has stood still for a lease period since then. */
  #hasSlept = false;
  /** Set while its matches wait for a verdict. */
  #probation: { readonly former: Testimony["former"]; sinceMs: number } | undefined;
  /** Whether others are known to have had the time to take its matches. */
  #wasMissed = false;

  constructor(process: string, leaseMs: number) {
    this.#process = process;
    this.#leaseMs = leaseMs;
  }

  /** Whether a room that no one knows of may yet come back with its server. */
  get awaitsRooms(): boolean {
    return this.#ownHolds(Infinity) !== "" || this.#present.some(({ holds }) => holds !== "");
  }

  /** Whether such a room may have this name. */
  holds(room: string, nowMs: number): boolean {
    const held = this.#ownHolds(nowMs) + this.#present.map(({ holds }) => holds).join("");
    return held.includes(ALL_NAMES) || held.includes(digestOf(room));
  }

  testimony(rooms: Iterable<string>, nowMs: number): Omit<Testimony, "met"> {
    return {
      ...{ process: this.#process, era: this.era, former: this.#former },
      names: Array.from(rooms, digestOf).join(""),
      awaits: [...this.#absent.keys()],
      holds: this.#ownHolds(nowMs),
    };
  }

  /** Call it several times in a lease period. */
  awake(nowMs: number): void {
    this.#hasSlept ||= this.#hasJustWoken(nowMs);
    this.#awakeMs = nowMs;
  }

  /** True if the server's matches must now wait for a verdict: a takeover could be forgotten. */
  registered(era: string, nowMs: number): boolean {
    const isNew = this.era !== "" && era !== this.era;
    if (isNew) this.#former = { era: this.era, seenMs: this.#seenMs };
    this.era = era;
    if (!isNew) return false;
    for (const record of this.#peers) {
      this.#absent.set(record.testimony!.process, { record, sinceMs: nowMs, isReplaced: false });
    }
    this.#peers = [];
    if (!this.#probation && nowMs - this.#renewedMs < this.#leaseMs) return false;
    this.#wasMissed ||= this.#hasSlept || this.#hasJustWoken(nowMs);
    this.#probation = { former: this.#probation?.former ?? this.#former, sinceMs: nowMs };
    return true;
  }

  /** Takes the census of a beat that was sent at `nowMs`, and answered at the registry's `seenMs`. */
  counted(records: readonly ServerRecord[], seenMs: number, nowMs: number): Verdict | undefined {
    [this.#seenMs, this.#renewedMs, this.#hasSlept] = [seenMs, nowMs, false];
    // Servers of release 1 give no testimony, and a snapshot holds the leases of an older era.
    const present = records.filter(({ testimony }) => testimony?.era === this.era);
    this.#peers = present.filter(({ testimony }) => testimony!.process !== this.#process);
    for (const { process } of this.#present) this.#absent.delete(process);
    const verdict = this.#judge(nowMs);
    if (verdict) [this.#probation, this.#wasMissed] = [undefined, false];
    for (const [process, it] of this.#absent) {
      it.isReplaced ||= present.some(({ peerUrl }) => peerUrl === it.record.peerUrl);
      const isOverdue = nowMs - it.sinceMs >= AWAITED_LEASES * this.#leaseMs;
      if (isOverdue && !this.#probation) this.#absent.delete(process);
    }
    return verdict;
  }

  get #present(): Testimony[] {
    return this.#peers.map(({ testimony }) => testimony!);
  }

  #hasJustWoken(nowMs: number): boolean {
    return nowMs - this.#awakeMs > this.#leaseMs;
  }

  /** At first everyone is absent, and their names would make each server's record a long one. */
  #ownHolds(nowMs: number): string {
    const awaited = [...this.#absent.values()].filter(({ isReplaced }) => !isReplaced);
    if (awaited.some(({ sinceMs }) => nowMs - sinceMs < this.#leaseMs)) return ALL_NAMES;
    return awaited.map(({ record }) => `${record.testimony!.names},`).join("");
  }

  /**
   * A server that took a match says so when it registers. If one is absent, the silence may have
   * been the registry's alone, in which nothing can be taken; so it takes a sign of more to give up.
   */
  #judge(nowMs: number): Verdict | undefined {
    if (!this.#probation) return undefined;
    const { former: mine, sinceMs } = this.#probation, present = this.#present;
    this.#wasMissed ||= present.some(({ former }) =>
      former?.era === mine!.era && former.seenMs - mine!.seenMs >= this.#leaseMs
    );
    const here = new Set([this.#process, ...present.map(({ process }) => process)]);
    const isAnyoneAbsent = this.#absent.size > 0 ||
      present.some(({ awaits }) => awaits.some((process) => !here.has(process)));
    const leases = (nowMs - sinceMs) / this.#leaseMs;
    // Even with no one absent, a server that this one has never heard of may be on its way.
    if (!this.#wasMissed) return leases >= (isAnyoneAbsent ? 1 : 0.5) ? "kept" : undefined;
    if (!isAnyoneAbsent) return leases >= 1 ? "kept" : undefined;
    return leases >= AWAITED_LEASES ? "lost" : undefined;
  }
}

function digestOf(room: string): string {
  const digest = crc32(encodeText(room)) % 36 ** DIGEST_LENGTH;
  return digest.toString(36).padStart(DIGEST_LENGTH, "0");
}
