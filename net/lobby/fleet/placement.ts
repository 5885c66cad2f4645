// Which server of a fleet should take a join whose room does not exist yet.
import type { GameIdentity } from "../../../engine/game/rules.ts";
import type { JoinTarget, StoreHost } from "../store.ts";

/**
 * How much busier than the least loaded a server may be, and still be sent those who name no room.
 * Without it they would sit alone, one on each server. Without a limit they would all go to one.
 */
const COMPANY_SESSIONS = 32;

type Load = ReturnType<StoreHost["load"]>;

/** What a server adds to its record for the roll call that follows a new era of the registry. */
export interface Testimony {
  /** Unlike its id, this lasts as long as its process. */
  readonly process: string;
  readonly era: string;
  /** The era that it knew before, and the registry's time when it last renewed its lease there. */
  readonly former: { readonly era: string; readonly seenMs: number } | undefined;
  /** A short digest of each of its rooms' names. */
  readonly names: string;
  /** The processes that it knew before and has not seen since, and the digests of their rooms. */
  readonly awaits: readonly string[];
  readonly holds: string;
  /** The last few processes that it has come to know, the newest last. */
  readonly met: readonly string[];
}

/** What a server tells its fleet at each beat. */
export interface ServerRecord extends Load {
  readonly game: GameIdentity;
  readonly publicUrl: string;
  readonly peerUrl: string;
  readonly isDraining: boolean;
  readonly leaseMs: number;
  /** Servers of release 1 give neither of these. */
  readonly isDiskFailing?: boolean;
  readonly testimony?: Testimony;
}

/** A server of the fleet. */
export interface Member extends ServerRecord {
  readonly id: string;
  /** Whether it may be dead, though its lease still runs. A join sent there could only hang. */
  readonly isSuspect: boolean;
}

/** The same for two games only if each can run the other's matches. */
export function gameKey({ name, version, simulation, checksum }: GameIdentity): string {
  return `${name}/${version}/${simulation}/${checksum}`;
}

/** The name of the game in such a key; `undefined` for a mere name, which needs no server to run. */
export function gameToRun(needs: string): string | undefined {
  return /^(.*)\/\d+\/\d+\/-?\d+$/s.exec(needs)?.[1];
}

/** Whether `member` would open, or take over, a room of `game`. */
export function canOpen(member: Member, game: GameIdentity): boolean {
  return member.hasRoom && !member.isDraining && gameKey(member.game) === gameKey(game);
}

/**
 * The server that should answer: one that can take the join, or failing that the one whose refusal
 * says most, which for an outdated client is a server of the version to update to.
 */
export function chooseServer(members: readonly Member[], target: JoinTarget): Member | undefined {
  const { game, room } = target;
  // Unused tickets must not send those who name no room to different servers.
  const loadOf = ({ rooms, sessions, provenLoad }: Member): number =>
    room === undefined ? provenLoad ?? rooms + sessions : rooms + sessions;
  const byId = (a: Member, b: Member): number => a.id < b.id ? -1 : 1;
  const staying = members.filter((it) => !it.isDraining)
    .sort((a, b) => loadOf(a) - loadOf(b) || byId(a, b));
  const alike = staying.filter((it) => gameKey(it.game) === gameKey(game));
  const opener = alike.find((it) => it.hasRoom && !it.isDiskFailing);
  const limit = opener ? loadOf(opener) + COMPANY_SESSIONS : Infinity;
  const near = room === undefined ? alike.filter((it) => loadOf(it) <= limit) : [];
  // A ticket is no company, but its holder may be a moment from arriving. All agree on where.
  const company = near.find((it) => it.openSeats > 0) ??
    near.sort(byId).find((it) => it.quietSeats);
  return company ?? opener ?? alike[0] ?? staying.find((it) => it.game.name === game.name);
}

/** How many of `vacant` rooms `self` should take, for all who can take them to end up level. */
export function shareOf(self: Member, others: readonly Member[], vacant: number): number {
  const heirs = [self, ...others.filter((it) => canOpen(it, self.game))];
  const total = heirs.reduce((sum, { rooms }) => sum + rooms, vacant);
  return Math.max(Math.ceil(total / heirs.length) - self.rooms, 0);
}
