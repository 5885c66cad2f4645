import { storedIdentity } from "../../engine/game/frame.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { Presence } from "../protocol/presence.ts";
import type { RoomContext } from "./context.ts";
import { FINISH_MS, Intermission } from "./intermission.ts";
import type { Rematch, Stayer } from "./listener.ts";
import type { RoomWorld } from "./room_world.ts";
import type { Roster } from "./roster.ts";
import type { Seat } from "./seat.ts";

export const MATCH_OVER = "The match is over.";

/** A room from its match's finish on: the last frames, and then perhaps an intermission. */
export class Afterplay {
  /** Whether it has asked for the next match, which may then exist. */
  hasAsked = false;
  /** None in a game without `rematch`, or once it has been forgone. */
  #intermission: Intermission | undefined;
  readonly #room: RoomContext;
  readonly #roster: Roster;
  readonly #world: RoomWorld;
  readonly #finishedTick: number;
  /** The next match's settings as the game would have them, once it has been asked. */
  #settings: Settings | undefined;

  constructor(room: RoomContext, roster: Roster) {
    const world = this.#world = room.history.world;
    this.#room = room;
    this.#roster = roster;
    this.#finishedTick = world.tick;
    if (world.rematch) this.#intermission = new Intermission(world.rematch.seconds);
  }

  /** Whether the last frames have had their time, so that only an intermission keeps the room. */
  get isLate(): boolean {
    return this.sinceMs >= FINISH_MS;
  }

  /** Whether {@linkcode askGame} has yet to be called. The result is safe by then. */
  get needsGame(): boolean {
    return this.#intermission !== undefined && !this.#settings;
  }

  /** Its part of the presence. */
  get shown(): { rematch: Presence["rematch"]; startsAtTick: number | undefined } | undefined {
    if (!this.#intermission || !this.#settings) return undefined;
    const { isStarting, startsAtMs } = this.#intermission, { rematch, tickMs } = this.#world;
    return {
      rematch: { settings: this.#nextSettings(), hostMaySet: rematch!.hostMaySet, isStarting },
      startsAtTick: startsAtMs && this.#finishedTick + Math.ceil(startsAtMs / tickMs),
    };
  }

  /** Throws what the game's `rematch.settings` throws, or for a wrong value. */
  askGame(): void {
    this.#settings = this.#world.nextSettings();
  }

  gameFailed(error: unknown): void {
    this.#settings = this.#world.config.settings;
    this.#room.listener.rematchSettingsFailed?.(error);
  }

  forgoIntermission(): void {
    this.#intermission = undefined;
  }

  /** Takes the vote a tick further. False once the room should close. */
  update(nowMs: number): boolean {
    const intermission = this.#intermission, roster = this.#roster;
    if (!intermission || !this.#settings) return !this.isLate;
    const { players } = roster, stayers = players.filter((it) => it.wishes.wantsRematch);
    const others = players.filter((it) => !it.wishes.wantsRematch && it.mayStillVote(nowMs));
    if (intermission.update({ agreed: stayers.length, undecided: others.length }, this.sinceMs)) {
      this.hasAsked = true;
      this.#room.listener.rematch?.(this.#next(stayers, others));
    }
    if (!this.isLate) return true;
    const isAttended = players.some((it) => it.mayStillVote(nowMs)) ||
      [...roster.sessions.values()].some((it) => it.presence && it.isAttending(nowMs));
    if (!isAttended || intermission.isOver) return false;
    roster.dismissThoseWithoutPresence(MATCH_OVER);
    return true;
  }

  /** How long ago the match finished. */
  get sinceMs(): number {
    return (this.#world.tick - this.#finishedTick) * this.#world.tickMs;
  }

  #nextSettings(): Settings {
    const { hostMaySet } = this.#world.rematch!, [host] = this.#roster.players;
    const wished = Object.entries(host?.wishes.settings ?? {});
    const allowed = wished.filter(([name]) => hostMaySet.includes(name));
    return { ...this.#settings, ...Object.fromEntries(allowed) };
  }

  #next(stayers: readonly Seat[], others: readonly Seat[]): Rematch {
    return {
      settings: this.#nextSettings(),
      people: stayers.map((seat) => this.#stayerOf(seat)),
      watchers: others.map(({ player }) => player.id),
      bots: this.#roster.bots.map(({ index }) => index).sort((a, b) => a - b),
    };
  }

  #stayerOf({ index, joined, player, nameplate: { name, isFixed } }: Seat): Stayer {
    const standing = joined ? this.#world.seating.door?.standingOf(index) : undefined;
    const next = storedIdentity({ ...player, ...standing, name });
    return { seat: index, player: next, shownName: name, isNameFixed: isFixed };
  }
}
