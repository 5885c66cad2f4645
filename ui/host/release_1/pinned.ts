// Release 1's replays name no build, so the package holds that release's engine and samples, as one
// file that `tools/pin_release_1.ts` made. It is loaded by its URL, so no bundle holds it unasked.
import { ReplayError } from "../../../net/record/error.ts";
import { sha256 } from "../resource.ts";

/** Where the file is. */
export const PINNED_URL: string = new URL("./engine.js", import.meta.url).href;
/** Its SHA-256. Replays depend on every byte, so it is never made again. */
export const PINNED_HASH = "ec071e3683661f2c886fc8858a3e794aa99aedccc6684813d8a9d5bb5cc15c42";

/** What the file exports. */
export interface Pinned {
  /** The exports of each module, by its path in release 1, such as `engine/math/fixed.ts`. */
  readonly modules: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** What runs each sample's page. No page of this engine joins a room. */
  readonly pages: Readonly<Record<string, () => Promise<unknown>>>;
}

let loaded: Promise<Pinned> | undefined;

/** Rejects with a `ReplayError` if the file is missing or altered. */
export function loadPinned(): Promise<Pinned> {
  return loaded ??= Deno.readFile(new URL(PINNED_URL)).catch(() => "").then(async (bytes) => {
    if (await sha256(bytes) === PINNED_HASH) return await import(PINNED_URL);
    const state = bytes === "" ? "missing from" : "altered at";
    throw new ReplayError(`Release 1's engine is ${state} ${PINNED_URL}. Install Tickwire again.`);
  });
}
