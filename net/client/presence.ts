import type * as wire from "../protocol/presence.ts";

/** Someone in a room. */
export interface Person extends wire.Person {
  /** Whether it is one of this client's players, or this client as a spectator. */
  readonly isYou: boolean;
}

/** Who is in a room, and what they have agreed. No world depends on it. */
export interface Presence extends wire.Presence {
  /** The players by seat, and then up to 32 spectators. */
  readonly people: readonly Person[];
}

/** A document as a game reads it. Its countdown runs, by `msUntil` a tick. */
export function presenceOf(
  { presence, you, startsAtTick }: wire.PresenceDocument,
  msUntil: (tick: number) => number,
): Presence {
  const people = presence.people.map((person) => ({ ...person, isYou: you.includes(person.key) }));
  if (!presence.rematch || startsAtTick === undefined) return { ...presence, people };
  const rematch = {
    ...presence.rematch,
    get startsInMs(): number {
      return Math.max(msUntil(startsAtTick), 0);
    },
  };
  return { ...presence, people, rematch };
}
