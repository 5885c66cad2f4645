// Shows a replay that other code made, in the page of that code. Only this page's own server is
// asked for code, and all that a replay can do is name a hash.
import type { Game } from "../../engine/game/contract.ts";
import { identityMismatch, rulesOf } from "../../engine/game/rules.ts";
import { messageOf, ReplayError } from "../../net/record/error.ts";
import { Recording } from "../../net/record/recording.ts";
import type { Replay } from "../../net/record/replay.ts";
import { fileOfStint, type Stint, stintsOf } from "../../net/record/stints.ts";
import { button, element, setPressed } from "../parts/dom.ts";
import { sendReplay } from "./viewer_frame.ts";

/** How long a build's page may take to load. */
const LOAD_MS = 60_000;

/** The server puts a digest of the page's code here. */
declare const tickwirePage: string | undefined;

/** How this page stands to a replay. */
export interface Kinship {
  /**
   * Whether it should play the replay itself: that was made by its build, or by the same game with
   * no build that the server holds. Otherwise use {@linkcode showInOtherBuild}.
   */
  readonly isOwn: boolean;
  /** What the server said of a build that it lacks. It is the likely cause if playing fails. */
  readonly missingBuild?: string;
}

/** Asks this page's server about the builds that a replay names. */
export async function kinshipOf(replay: Replay, game: Game): Promise<Kinship> {
  if (identityMismatch(rulesOf(game).identity, replay.game)) return { isOwn: false };
  // A page that the server did not bundle, such as Vite's, is not beside any builds.
  if (typeof tickwirePage === "undefined") return { isOwn: true };
  let missingBuild: string | undefined;
  for (const { hash } of replay.builds) {
    const response = await fetch(`builds/${hash}/is?page=${tickwirePage}`).catch(() => undefined);
    const answer = await response?.text();
    if (answer === "false") return { isOwn: false };
    if (response?.status === 404) missingBuild = answer!.trim();
  }
  return { isOwn: true, missingBuild };
}

/**
 * Adds to `parent` a frame that fills it, and plays `file` in the page of the build that made it.
 * It resolves to what it added, which the caller removes when done. If the build cannot be had, it
 * adds nothing, and rejects with a `ReplayError` of one line.
 */
export async function showInOtherBuild(file: Uint8Array, parent: Element): Promise<HTMLElement> {
  const recording = new Recording(file), stints = stintsOf(recording, file);
  const frame = element("iframe", { title: "Replay" }), choices = element("nav");
  const viewer = element("div", { className: "tw-other-build" }, choices, frame);
  viewer.style.cssText = "display: flex; flex-direction: column; width: 100%; height: 100%";
  frame.style.cssText = "flex: 1; width: 100%; min-height: 0; border: 0";
  const addresses = await Promise.all(stints.map((stint) => findPage(recording, stint)));

  async function show(i: number): Promise<void> {
    const signal = AbortSignal.timeout(LOAD_MS);
    [...choices.children].forEach((choice, at) => setPressed(choice, at === i));
    await sendReplay(frame, addresses[i], fileOfStint(recording, stints[i]), signal);
    frame.focus();
  }

  if (stints.length > 1) {
    choices.append(...stints.map(({ fromTick, lastTick }, i) => {
      return button(`Ticks ${fromTick} to ${lastTick}`, () => show(i));
    }));
  }
  parent.append(viewer);
  await show(0).catch((cause) => {
    viewer.remove();
    throw new ReplayError(`The page at ${addresses[0]} did not open.`, { cause });
  });
  return viewer;
}

/** The address of a stint's page, once the server has said that it has one. */
async function findPage({ match: { game } }: Recording, { build }: Stint): Promise<string> {
  if (build === undefined && (game.simulation !== 1 || !/^[\w-]+$/.test(game.name))) {
    throw new ReplayError("The replay was recorded with other code, and names no build.");
  }
  const address = `builds/${build ?? `release-1/${game.name}`}/`;
  const response = await fetch(address).catch((cause) => {
    throw new ReplayError(`The replay's build cannot be fetched: ${messageOf(cause)}`, { cause });
  });
  const text = await response.text();
  if (response.ok && typeof tickwirePage !== "undefined") return address;
  const isReason = !response.ok && response.headers.get("content-type")?.startsWith("text/plain");
  throw new ReplayError(
    isReason && text.trim() || "Other code recorded this replay. Open it in the server's own page.",
  );
}
