// A match's id says where it came from. So any server can tell, from two ids alone, whether one
// match follows the other in a room, and a restart has nothing more to remember.
import { randomName, type System } from "./system.ts";

/** When it began, the tag that its rematches share, and from the second on its number. */
const SERVER_MADE = /^\d{8}-\d{6}-([0-9a-z]{10})(?:-(\d{1,9}))?$/;

/** An id that a backend may choose. It is a file's name anywhere, and a room's name too. */
export const MATCH_ID = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][\w-]{0,63}$/i;

/** How long a match with such an id waits, with no one in it, for its other players. */
export const MAX_APPOINTMENT_MS = 5 * 60_000;

/** Such as `20260131-184502-k3f9q2x7mb`. */
export function newMatchId(system: System): string {
  return `${timestamp(system)}-${randomName(system, 10)}`;
}

/** The id of the rematch of a match that a server named, such as `20260131-185110-k3f9q2x7mb-2`. */
export function nextMatchId(system: System, match: string): string {
  const [, tag, number = 1] = SERVER_MADE.exec(match)!;
  return `${timestamp(system)}-${tag}-${+number + 1}`;
}

/** False for an id that an admission gave. Such a match is played once, and has no rematch. */
export function isServerMade(match: string): boolean {
  return SERVER_MADE.test(match);
}

/** Whether one or more rematches lead from `earlier` to `match`. */
export function follows(match: string, earlier: string): boolean {
  const [, tag, number = 1] = SERVER_MADE.exec(match) ?? [];
  const [, earlierTag, earlierNumber = 1] = SERVER_MADE.exec(earlier) ?? [];
  return tag === earlierTag && +number > +earlierNumber;
}

function timestamp(system: System): string {
  return system.isoTime().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
}
