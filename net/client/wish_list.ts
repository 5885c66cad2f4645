import type { Rules } from "../../engine/game/rules.ts";
import { resolveSettings, type Settings, type SettingSpecs } from "../../engine/game/settings.ts";
import { suggest } from "../../engine/members.ts";
import { encodeWishes } from "../protocol/presence.ts";
import type { Party } from "./party.ts";
import type { Presence } from "./presence.ts";

/** What a client wants of its room. It outlasts sessions, and each is told all of it. */
export class WishList {
  readonly specs: SettingSpecs;
  readonly #rules: Rules;
  readonly #party: Party;
  #wantsRematch: boolean | undefined;
  #settings: Settings = {};
  #edits = 0;
  #hasSeenRoom = false;

  constructor(rules: Rules, party: Party) {
    this.specs = rules.schema.settings ?? {};
    this.#rules = rules;
    this.#party = party;
  }

  /** Rises whenever the wishes may have changed. It is 0 while there is nothing to say. */
  get revision(): number {
    return this.#hasSeenRoom ? this.#edits + this.#party.renames : 0;
  }

  /** After a reload the room knows more of them than the client, which must not unsay that. */
  recall({ people, rematch }: Presence): void {
    if (this.#hasSeenRoom) return;
    this.#hasSeenRoom = true;
    const own = people.filter(({ isYou }) => isYou);
    if (own.some(({ wantsRematch }) => wantsRematch)) {
      this.#wantsRematch ??= true;
      this.#edits++;
    }
    if (rematch && own.some(({ isHost }) => isHost)) {
      this.#settings = { ...rematch.settings, ...this.#settings };
    }
  }

  encode(): Uint8Array {
    const names = this.#party.members.flatMap(({ seat, wishedName: name }) =>
      name === undefined ? [] : [{ seat: Math.max(seat, 0), name }]
    );
    const wishes = { names, wantsRematch: !!this.#wantsRematch, settings: this.#settings };
    return encodeWishes(wishes, this.specs);
  }

  wantRematch(wants: boolean): void {
    this.#requireRematch();
    if (wants !== this.#wantsRematch) this.#edits++;
    this.#wantsRematch = wants;
  }

  /** Throws on a setting that a host may not set, or not to that value. */
  propose(settings: Settings): void {
    const { hostMaySet } = this.#requireRematch();
    resolveSettings(this.specs, settings);
    const barred = Object.keys(settings).find((name) => !hostMaySet.includes(name));
    if (barred !== undefined) {
      const remedy = hostMaySet.length > 0 ? suggest(barred, hostMaySet) : "It is empty.";
      throw new RangeError(`The setting ${barred} is not in rematch.hostMaySet. ${remedy}`);
    }
    this.#settings = { ...this.#settings, ...settings };
    this.#edits++;
  }

  /** Names stay for the next match. What was wished about that match has been answered by it. */
  forgetMatch(): void {
    this.#wantsRematch = false;
    this.#settings = {};
  }

  #requireRematch(): NonNullable<Rules["rematch"]> {
    const { rematch, name } = this.#rules;
    if (rematch) return rematch;
    throw new Error(`${name} has no next match. Give its definition rematch: true.`);
  }
}
