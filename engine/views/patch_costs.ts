import type { Region } from "../state/layout.ts";
import { leafAt } from "../state/words.ts";
import type { PatchMeter } from "./patch/encoder.ts";

/** Adds up what patches spend their bits on, in a game's own names. It has an entry for each field. */
export class PatchCosts implements PatchMeter {
  readonly #bits = new Map<string, number>();

  readonly region = (region: Region, cause: number | "came" | "went", bits: number): void => {
    if (typeof cause === "string") return this.#add(`${region.name} that ${cause}`, bits);
    this.#add(leafAt(region, region.base + cause).name.replace(/\[\d+\]/g, ""), bits);
  };

  readonly event = (name: string, bits: number): void => this.#add(`${name} events`, bits);

  readonly draws = (bits: number): void => this.#add("draws from world.random", bits);

  /** What has cost anything, the dearest first. */
  ranked(): { what: string; bytes: number }[] {
    return Array.from(this.#bits, ([what, bits]) => ({ what, bytes: bits / 8 }))
      .sort((a, b) => b.bytes - a.bytes);
  }

  #add(what: string, bits: number): void {
    this.#bits.set(what, (this.#bits.get(what) ?? 0) + bits);
  }
}
