// The two documents outside the world: the room's presence, and a client's wishes.
import {
  type Settings,
  type SettingSpec,
  type SettingSpecs,
  settingWord,
} from "../../engine/game/settings.ts";
import { MalformedError, Reader, Writer } from "./bits.ts";
import { concatBytes } from "./concat_bytes.ts";
import { MAX_SEAT, MAX_TICK, PRESENCE_FORMAT } from "./limits.ts";
import { MAX_SHOWN_NAME_BYTES } from "./names.ts";
import { MAX_LOCAL_PLAYERS } from "./ticket.ts";

/**
 * Someone in a room.
 *
 * @ignore
 */
export interface Person {
  /** Tells this person from the others, for as long as the match runs on one server. */
  readonly key: number;
  /** The name to show. It may change at any time, which a world's `player.name` does not. */
  readonly name: string;
  /** None for a spectator. */
  readonly seat?: number;
  /** Whether it is one of the server's own bots. */
  readonly isBot: boolean;
  /** Whether the server has heard from this person in the last two seconds. */
  readonly isConnected: boolean;
  /** The host has been seated longest, and chooses the next match's settings. */
  readonly isHost: boolean;
  /** Whether an admission gave the name, so that it cannot change. */
  readonly isNameFixed: boolean;
  /** Whether this player has agreed to another match. */
  readonly wantsRematch: boolean;
}

/**
 * Who is in a room, and what they have agreed. No world depends on it.
 *
 * @ignore
 */
export interface Presence {
  /** The room's name. */
  readonly room: string;
  /** Whether only those who name the room come to it. */
  readonly isPrivate: boolean;
  /** Whether the game has locked it. */
  readonly isLocked: boolean;
  /** The players by seat, and then up to 32 spectators. */
  readonly people: readonly Person[];
  /** Set between a finished match and the next. */
  readonly rematch?: {
    /** What the next match will have. */
    readonly settings: Settings;
    /** The names of those that the host may change. */
    readonly hostMaySet: readonly string[];
    /** Once someone has agreed, how long the others still have. */
    readonly startsInMs?: number;
    /** Whether the next match is being opened. */
    readonly isStarting: boolean;
  };
}

/** Presence as it travels. It holds a tick in place of `startsInMs`, and so stays as it is. */
export interface PresenceDocument {
  readonly presence: Presence;
  readonly startsAtTick?: number;
  /** The keys of the reader's own people. */
  readonly you: readonly number[];
}

/** All that a client wants of its room. Saying it twice changes nothing. */
export interface Wishes {
  /** New names for its players. A spectator's is under seat 0. */
  readonly names: readonly { readonly seat: number; readonly name: string }[];
  /** For all of its players. */
  readonly wantsRematch: boolean;
  /** For the next match. They count while it has the host, and as far as `hostMaySet` goes. */
  readonly settings: Settings;
}

export const NO_WISHES: Wishes = { names: [], wantsRematch: false, settings: {} };
/** Spectators that presence lists, at most. */
export const MAX_LISTED_SPECTATORS = 32;

const MAX_PEOPLE = MAX_SEAT + 1 + MAX_LISTED_SPECTATORS, MAX_ROOM_BYTES = 255;
/** The most that `you` takes. */
const YOU_BYTES = 1 + 5 * MAX_LOCAL_PLAYERS;
const PERSON_FLAGS = ["isBot", "isConnected", "isHost", "isNameFixed", "wantsRematch"] as const;

/** All of a document but `you`, which is the same for every reader. `specs` are the game's. */
export function encodePresence(
  { presence, startsAtTick = 0 }: Omit<PresenceDocument, "you">,
  specs: SettingSpecs,
): Uint8Array {
  const writer = new Writer(), { rematch } = presence;
  writer.text(presence.room, MAX_ROOM_BYTES);
  writer.flag(presence.isPrivate);
  writer.flag(presence.isLocked);
  if (writer.flag(rematch !== undefined)) {
    writer.flag(rematch!.isStarting);
    for (const name of Object.keys(specs)) writer.flag(rematch!.hostMaySet.includes(name));
    writer.align();
    writer.varint(startsAtTick);
    writeSettings(writer, rematch!.settings, specs);
  }
  writer.align();
  for (const person of presence.people) {
    const { length } = writer;
    writePerson(writer, person);
    // Only hundreds of settings beside the longest of names get here. The last spectators give way.
    if (writer.length + YOU_BYTES > PRESENCE_FORMAT.partBytes * PRESENCE_FORMAT.maxParts) {
      return writer.truncate(length).copy();
    }
  }
  return writer.copy();
}

/** One reader's document, from what {@linkcode encodePresence} gave. */
export function addressPresence(shared: Uint8Array, you: readonly number[]): Uint8Array {
  const writer = new Writer(YOU_BYTES);
  writer.varint(you.length);
  for (const key of you) writer.varint(key);
  return concatBytes([writer.view(), shared]);
}

/** Throws a {@linkcode MalformedError}. */
export function decodePresence(bytes: Uint8Array, specs: SettingSpecs): PresenceDocument {
  const reader = new Reader(bytes), people: Person[] = [];
  const you = Array.from({ length: reader.varint(MAX_LOCAL_PLAYERS) }, () => reader.varint());
  const room = reader.text(MAX_ROOM_BYTES), isPrivate = reader.flag(), isLocked = reader.flag();
  let rematch: Presence["rematch"], startsAtTick = 0;
  if (reader.flag()) {
    const isStarting = reader.flag(), hostMaySet = Object.keys(specs).filter(() => reader.flag());
    reader.align();
    startsAtTick = reader.varint(MAX_TICK);
    rematch = { settings: readSettings(reader, specs), hostMaySet, isStarting };
  }
  reader.align();
  while (!reader.done) {
    if (people.push(readPerson(reader)) > MAX_PEOPLE) throw new MalformedError("Too many people.");
  }
  const presence = { room, isPrivate, isLocked, people, ...rematch && { rematch } };
  return { presence, you, ...startsAtTick > 0 && { startsAtTick } };
}

/** A setting that the game does not have, or not with that value, is left out. */
export function encodeWishes(wishes: Wishes, specs: SettingSpecs): Uint8Array {
  const writer = new Writer(64);
  writer.flag(wishes.wantsRematch);
  writer.align();
  writer.varint(wishes.names.length);
  for (const { seat, name } of wishes.names) {
    writer.varint(seat);
    writer.text(name, MAX_SHOWN_NAME_BYTES);
  }
  writeSettings(writer, wishes.settings, specs);
  return writer.copy();
}

/** Throws a {@linkcode MalformedError}. The names are as they came, and have yet to be cleaned. */
export function decodeWishes(bytes: Uint8Array, specs: SettingSpecs): Wishes {
  const reader = new Reader(bytes), wantsRematch = reader.flag();
  reader.align();
  const names = Array.from({ length: reader.varint(MAX_LOCAL_PLAYERS) }, () => {
    return { seat: reader.varint(MAX_SEAT), name: reader.text(MAX_SHOWN_NAME_BYTES) };
  });
  return { names, wantsRematch, settings: readSettings(reader, specs) };
}

function writePerson(writer: Writer, person: Person): void {
  writer.varint(person.key);
  writer.varint((person.seat ?? -1) + 1);
  for (const flag of PERSON_FLAGS) writer.flag(person[flag]);
  writer.text(person.name, MAX_SHOWN_NAME_BYTES);
}

function readPerson(reader: Reader): Person {
  const key = reader.varint(), seat = reader.varint(MAX_SEAT + 1) - 1;
  const [isBot, isConnected, isHost, isNameFixed, wantsRematch] = PERSON_FLAGS
    .map(() => reader.flag());
  const name = reader.text(MAX_SHOWN_NAME_BYTES), place = seat >= 0 && { seat };
  return { key, name, ...place, isBot, isConnected, isHost, isNameFixed, wantsRematch };
}

/** Each as its place among the game's, and the word that a world would hold. */
function writeSettings(writer: Writer, settings: Settings, specs: SettingSpecs): void {
  const words = Object.entries(specs).map(([name, spec]) => settingWord(spec, settings[name]));
  writer.varint(words.filter((word) => word !== undefined).length);
  words.forEach((word, index) => {
    if (word === undefined) return;
    writer.varint(index);
    writer.zigzag(word);
  });
}

function readSettings(reader: Reader, specs: SettingSpecs): Settings {
  const declared = Object.entries(specs);
  return Object.fromEntries(Array.from({ length: reader.varint(declared.length) }, () => {
    const [name, spec] = declared[reader.varint(declared.length - 1)];
    return [name, settingOf(spec, reader.zigzag())];
  }));
}

function settingOf(spec: SettingSpec, word: number): Settings[string] {
  const value = "oneOf" in spec ? spec.oneOf[word] : "min" in spec ? word : word === 1;
  if (settingWord(spec, value) !== word) throw new MalformedError("A setting is out of range.");
  return value;
}
