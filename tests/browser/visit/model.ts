// A server and its tabs, reduced to what a visit can tell of them. Joins take a turn, as real ones do.
import { ROOM_NAME } from "../../../net/protocol/join.ts";
import { noticeOf } from "../../../ui/page/notices.ts";
import { joinOf, searchOf, visitAt } from "../../../ui/page/visit.ts";
import { Visitor } from "../../../ui/page/visitor.ts";

export const SEATS = 3;

export class Server {
  rooms = new Map();
  connections = [];
  /** A code with which every join is refused. */
  refusal;
  #serial = 0;

  constructor({ hasRematch = false } = {}) {
    this.hasRematch = hasRematch;
  }

  /** Offers rematches, answers each join that is waiting, and closes the rooms that are empty. */
  turn() {
    for (const room of this.rooms.values()) room.offer = this.hasRematch && room.outcome;
    for (const it of this.connections) if (!it.closed && !it.place) this.#admit(it);
    for (const [name, room] of this.rooms) if (room.places.length === 0) this.rooms.delete(name);
  }

  finish(room) {
    room.outcome = { match: room.match, tick: 1, players: [], result: { winner: 0 } };
    for (const { connection } of room.places) connection?.tell("outcome", room.outcome);
  }

  /** The room's next match, for which those who did not agree are spectators. */
  rematch(room) {
    Object.assign(room, { outcome: undefined, match: `m${this.#serial++}`, isLocked: false });
    for (const it of room.places) Object.assign(it, { seat: it.agrees ? it.seat : undefined });
    for (const it of room.places) it.agrees = false;
  }

  close(room, reason) {
    this.rooms.delete(room.name);
    for (const { connection } of room.places) connection?.close(reason);
  }

  /** It comes back knowing nothing, so its clients join as newcomers. */
  crash() {
    this.rooms.clear();
    for (const it of this.connections) if (!it.closed) it.place = undefined;
  }

  remove(place, reason) {
    place.room.places = place.room.places.filter((it) => it !== place);
    place.connection?.close(reason);
  }

  #admit(connection) {
    const { room: name, spectate, create } = connection.options, kept = connection.store.load();
    if (this.refusal) return connection.refuse(this.refusal);
    if (this.rooms.get(kept?.room.name)?.places.includes(kept)) return connection.take(kept);
    const freeSeat = ({ places }) =>
      [...Array(SEATS).keys()].find((seat) => !places.some((it) => it.seat === seat));
    const suits = (it) => spectate || (!it.isLocked && !it.outcome && freeSeat(it) !== undefined);
    let room = name === undefined
      ? [...this.rooms.values()].find((it) => !it.isPrivate && suits(it))
      : this.rooms.get(name);
    if (!room && (spectate || create === false)) return connection.refuse("absent");
    if (!room) {
      const match = `m${this.#serial++}`;
      room = { name: name ?? `r${match}`, match, isPrivate: name !== undefined, places: [] };
      this.rooms.set(room.name, room);
    }
    if (!spectate && room.isLocked) return connection.refuse("locked");
    if (!spectate && room.outcome && !this.hasRematch) return connection.wait("unavailable");
    if (!spectate && freeSeat(room) === undefined) return connection.wait("full");
    const place = { room, seat: spectate ? undefined : freeSeat(room) };
    room.places.push(place);
    connection.take(place);
  }
}

class Connection {
  #listeners = [];

  constructor(server, options, store) {
    Object.assign(this, { server, options, store, name: options.name });
    server.connections = [...server.connections.filter((it) => !it.closed), this];
  }

  get status() {
    return this.closed ? "closed" : this.place ? "live" : this.room ? "reconnecting" : "connecting";
  }

  get seat() {
    return this.last?.seat;
  }

  get room() {
    return this.last?.room.name;
  }

  get outcome() {
    return this.last?.room.outcome;
  }

  get presence() {
    const room = this.last?.room;
    return room && {
      people: room.places.map((it) => ({ isYou: it === this.last })),
      rematch: room.outcome && room.offer === room.outcome ? {} : undefined,
    };
  }

  on(name, listener) {
    this.#listeners.push({ name, listener });
  }

  setName(name) {
    this.name = name;
  }

  wantRematch() {
    this.last.agrees = true;
  }

  leave() {
    if (this.closed) return;
    this.store.save(undefined);
    if (this.place) this.server.remove(this.place, "left");
    else this.close("left");
  }

  tell(name, notice) {
    for (const it of this.#listeners) if (it.name === name) it.listener(notice);
  }

  take(place) {
    place.connection?.close("replaced");
    place.connection = this;
    this.store.save(this.place = this.last = place);
    this.problem = undefined;
  }

  wait(code) {
    this.problem = { code, message: "Advice for an operator." };
  }

  refuse(code) {
    this.wait(code);
    this.close("refused");
  }

  close(reason) {
    this.closed ??= { reason, detail: "Advice for an operator." };
    if (this.closed.reason !== "refused") this.problem = undefined;
    this.place = undefined;
  }
}

/** A browser's tab: an address, the state of its entry in the history, and its tokens. */
export class Tab {
  #tokens = new Map();
  #kept;

  constructor(server, search, name) {
    Object.assign(this, { server, search, name });
    this.reload();
  }

  get connection() {
    return this.visitor.connection;
  }

  get notice() {
    const reload = () => this.reload();
    return noticeOf(this.visitor, { nowMs: 0, reload, askForCode() {} });
  }

  /** Where it is, if it is in a room. */
  get place() {
    const { status, room, seat } = this.connection;
    return status === "live" ? { room, seat } : undefined;
  }

  reload() {
    for (const it of [this.visitor?.connection, this.visitor?.next?.connection]) it?.close("left");
    const visit = this.#kept ? JSON.parse(this.#kept) : visitAt(this.search, { name: this.name });
    this.visitor = new Visitor(visit, {
      connect: (visit) => {
        const connection = new Connection(this.server, joinOf(visit), {
          load: () => this.#tokens.get(visit.tokenKey),
          save: (token) => this.#tokens.set(visit.tokenKey, token),
        });
        if (!ROOM_NAME.test(visit.room ?? "any")) connection.close("left");
        return connection;
      },
      keep: (visit) => {
        this.#kept = JSON.stringify(visit);
        this.search = searchOf(visit, this.search);
      },
    });
  }
}

let nowMs = 0;

/** Lets enough time pass for every join, and every join that follows from one. */
export function settle(server, tabs) {
  for (let turn = 0; turn < 5; turn++) {
    server.turn();
    nowMs += 10_000;
    for (const tab of tabs) tab.visitor.update(nowMs);
  }
  server.turn();
  for (const tab of tabs) tab.visitor.update(nowMs);
}
