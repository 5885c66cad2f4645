import {
  encodePresence,
  MAX_LISTED_SPECTATORS,
  NO_WISHES,
  type Person,
  type Presence,
} from "../protocol/presence.ts";
import type { Afterplay } from "./afterplay.ts";
import type { RoomContext } from "./context.ts";
import type { Nameplate } from "./nameplate.ts";
import type { Roster } from "./roster.ts";
import type { Session } from "./session.ts";

/** Looking costs less than having everything that can change say so, and cannot be forgotten. */
const INTERVAL_MS = 100;

type Heading = Pick<Presence, "room" | "isPrivate" | "isLocked">;

/** Grants the clients' wishes, and shows the room to each that has asked for presence. */
export class PresenceBoard {
  readonly #room: RoomContext;
  readonly #roster: Roster;
  #lookedMs = -Infinity;
  #shown: { people: Person[]; rest: string; bytes: Uint8Array } | undefined;

  constructor(room: RoomContext, roster: Roster) {
    this.#room = room;
    this.#roster = roster;
  }

  isDue(nowMs: number): boolean {
    return nowMs - this.#lookedMs >= INTERVAL_MS;
  }

  update(heading: Heading, afterplay: Afterplay | undefined, nowMs: number): void {
    const { settingSpecs } = this.#room.history.world;
    const sessions = [...this.#roster.sessions.values()].filter((it) => it.isListening(nowMs));
    this.#lookedMs = nowMs;
    if (!sessions.some((it) => it.presence)) return;
    for (const session of sessions) this.#grantWishes(session, nowMs);

    const { rematch, startsAtTick } = afterplay?.shown ?? {};
    const people = this.#people(sessions, rematch !== undefined, nowMs);
    const rest = `${heading.isLocked} ${startsAtTick} ${rematch && JSON.stringify(rematch)}`;
    if (rest !== this.#shown?.rest || !areSame(people, this.#shown.people)) {
      const presence = { ...heading, people, rematch };
      const bytes = encodePresence({ presence, startsAtTick }, settingSpecs);
      this.#shown = { people, rest, bytes };
    }
    for (const { presence, spectator, party } of sessions) {
      const you = spectator ? [spectator.key] : party.seats.map((it) => it.nameplate.key);
      presence?.show(this.#shown.bytes, you);
    }
  }

  #grantWishes({ presence, spectator, party }: Session, nowMs: number): void {
    if (!presence) return;
    const isSound = presence.readWishes(this.#room.history.world.settingSpecs);
    if (!isSound) party.seats[0]?.violate("malformed");
    const { names } = presence.wishes;
    if (spectator && names.length > 0) spectator.follow(names[0].name, nowMs);
    for (const seat of party.seats) {
      const wish = names.find((it) => it.seat === seat.index);
      if (wish) seat.nameplate.follow(wish.name, nowMs);
      // Those of an earlier session stand until this one has sent any, so a reload takes back no vote.
      if (presence.wishes !== NO_WISHES) seat.wishes = presence.wishes;
    }
  }

  #people(sessions: readonly Session[], isIntermission: boolean, nowMs: number): Person[] {
    const roster = this.#roster, [host] = roster.players, people: Person[] = [];
    for (const seat of roster.seats) {
      if (!seat?.isTaken) continue;
      const isBot = !roster.personAt(seat.index), person = personOf(seat.nameplate);
      person.seat = seat.index;
      person.isBot = isBot;
      person.isConnected = isBot || seat.tenure.isPresent(nowMs);
      person.isHost = seat === host;
      person.wantsRematch = isIntermission && seat.wishes.wantsRematch;
      people.push(person);
    }
    const watching = sessions.filter((it) => it.spectator).slice(0, MAX_LISTED_SPECTATORS);
    return people.concat(watching.map((it) => personOf(it.spectator!)));
  }
}

/** As a spectator would be shown. */
function personOf({ key, name, isFixed }: Nameplate): { -readonly [K in keyof Person]: Person[K] } {
  return {
    key,
    name,
    seat: undefined,
    isBot: false,
    isConnected: true,
    isHost: false,
    isNameFixed: isFixed,
    wantsRematch: false,
  };
}

/** A key tells the seat, and whether it is a bot's. */
function areSame(people: readonly Person[], others: readonly Person[]): boolean {
  return people.length === others.length && people.every((a, i) => {
    const b = others[i];
    return a.key === b.key && a.name === b.name && a.isConnected === b.isConnected &&
      a.isHost === b.isHost && a.isNameFixed === b.isNameFixed && a.wantsRematch === b.wantsRematch;
  });
}
