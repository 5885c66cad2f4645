// Where a visitor is, as what, and under which name. It does no I/O: each change gives a new value.
import { MAX_NAME_LENGTH, ROOM_NAME } from "../../net/protocol/join.ts";

/** The state of one visit. It is plain data, which the page keeps with its address. */
export interface Visit {
  /** `undefined` until the server has chosen a public one. */
  readonly room: string | undefined;
  readonly isWatching: boolean;
  readonly name: string;
  /**
   * What to do if the room is not there. A code that may be mistyped is an `error`. Where friends
   * expect each other, `meet` by its name: a player opens it, and a spectator waits. One who was
   * alone in a public room is as well off in any `other`.
   */
  readonly ifAbsent: "error" | "meet" | "other";
  /** What its resume token is kept under. It changes with each move that leaves a place behind. */
  readonly tokenKey: string;
  readonly moves: number;
}

/** What the game's page and the browser give a visit whose address does not say. */
export interface VisitDefaults {
  readonly name: string;
  readonly room?: string;
  readonly spectate?: boolean;
  readonly create?: boolean;
}

/** The visit that an address asks for. */
export function visitAt(search: string, defaults: VisitDefaults): Visit {
  const query = new URLSearchParams(search);
  const invited = query.get("spectate") || query.get("join");
  const room = invited || query.get("room") || defaults.room;
  const isWatching = query.has("spectate") || (defaults.spectate ?? false);
  const mustExist = invited || isWatching || defaults.create === false;
  const ifAbsent = room === undefined ? "other" : mustExist ? "error" : "meet";
  const name = (query.get("name")?.trim() || defaults.name).slice(0, MAX_NAME_LENGTH);
  return { room, isWatching, name, ifAbsent, tokenKey: `${room ?? ""} ${isWatching}`, moves: 0 };
}

/** `search`, changed to name the visit's place. Parameters that are not about that stay. */
export function searchOf({ room, isWatching, name }: Visit, search: string): string {
  const query = new URLSearchParams(search);
  const put = (key: string, value: string | undefined): void =>
    value === undefined ? query.delete(key) : query.set(key, value);
  // An address that opens its room may be a bookmark, and goes on doing that.
  if (query.get("room") !== room) query.delete("room");
  if (query.get("name") !== name) query.delete("name");
  put("spectate", isWatching ? room ?? "" : undefined);
  put("join", isWatching || query.has("room") ? undefined : room);
  return `${query}` && `?${query}`;
}

/** The address that brings a friend to a room, and to no other. */
export function invitationTo(room: string): string {
  return `?join=${room}`;
}

/** How to ask the server for the visit's place. */
export function joinOf({ room, isWatching, name, ifAbsent }: Visit) {
  const mustExist = room !== undefined && !isWatching && ifAbsent !== "meet";
  return { room, name, spectate: isWatching, create: mustExist ? false : undefined };
}

/** The visit of one who leaves a seat, or a spectator's place, for another. */
export function moved(
  visit: Visit,
  to: Partial<Pick<Visit, "room" | "isWatching" | "ifAbsent">>,
): Visit {
  const next = { ...visit, ...to }, moves = visit.moves + 1;
  return { ...next, moves, tokenKey: `${next.room ?? ""} ${next.isWatching} ${moves}` };
}

/** On the way to any public room. */
export function anywhere(visit: Visit, isWatching = visit.isWatching): Visit {
  return moved(visit, { room: undefined, ifAbsent: "other", isWatching });
}

/** On the way to the next match, once the room has closed. */
export function again(visit: Visit, isWatching = visit.isWatching): Visit {
  return visit.ifAbsent === "other" ? anywhere(visit, isWatching) : moved(visit, { isWatching });
}

/** The server has put the visitor in a room. With `hasCompany`, others know of it too. */
export function arrived(
  visit: Visit,
  { room, isWatching, hasCompany }: { room: string; isWatching: boolean; hasCompany: boolean },
): Visit {
  const ifAbsent = visit.ifAbsent === "other" && !hasCompany ? "other" : "meet";
  const isSame = room === visit.room && isWatching === visit.isWatching;
  return isSame && ifAbsent === visit.ifAbsent ? visit : { ...visit, room, isWatching, ifAbsent };
}

/** The room that a person means, who has typed its code or pasted a link to it. */
export function roomIn(text: string): string {
  const query = new URLSearchParams(/\?([^#]*)/.exec(text.trim())?.[1]);
  return query.get("spectate") || query.get("join") || query.get("room") || text.trim();
}

/** A name that a room can have, in place of one that it cannot. Friends all get the same. */
export function mendRoomName(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").trim().replace(/[\s\p{P}]+/gu, "-");
  if (ROOM_NAME.test(plain)) return plain;
  const hash = [...name].reduce((sum, it) => Math.imul(sum, 31) + it.codePointAt(0)! >>> 0, 0);
  return `room-${hash.toString(36)}`;
}
