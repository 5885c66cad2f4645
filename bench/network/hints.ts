// How far off opponents are shown with hints, beside the same matches as release 1 played them.
import type { Schema } from "../../mod.ts";
import { short } from "../plot.ts";
import {
  ARENA,
  FOOTBALL,
  type GuessTrial,
  measureGuesses,
  type Subject,
  withoutHints,
} from "./guesses.ts";
import { meanOverSeeds, type Sweep } from "./sweep.ts";
import { printTable } from "./table.ts";

type Links = Readonly<Record<string, Pick<GuessTrial, "network" | "others">>>;

const LOSSY: Links = {
  wifi: { network: "wifi" },
  mobile: { network: "mobile" },
  awful: { network: "awful" },
};
/** Links that are no profile, by their one-way delay, loss and mean run. */
const OTHERS: Links = {
  "30 ± 10 ms, 3%, 1.5": { network: { delayMs: 30, jitterMs: 10, loss: 0.03, meanRun: 1.5 } },
  "40 ± 30 ms, 10%, 4": { network: { delayMs: 40, jitterMs: 30, loss: 0.1, meanRun: 4 } },
  "80 ± 10 ms, 2%, 1": { network: { delayMs: 80, jitterMs: 10, loss: 0.02, meanRun: 1 } },
};
const UNLIKE: Links = {
  "mobile, among wifi": { network: "mobile", others: "wifi" },
  "wifi, among mobile": { network: "wifi", others: "mobile" },
};

/** Prints the opponents' error and what it costs, without hints and with them. */
export function reportHints(sweep: Sweep): void {
  printTable("Without hints, as in release 1, and with them", [
    // deno-fmt-ignore
    ["Game", "Hz", "Link", "Error, cm", "Ratio", "Missed inputs, %", "Stalls, %", "More bytes down, %"],
    ...compare(sweep, ARENA, 60, { ...LOSSY, ...OTHERS, ...UNLIKE }),
    ...compare(sweep, ARENA, 15, { ...LOSSY, ...OTHERS }),
    ...compare(sweep, FOOTBALL, 60, LOSSY),
  ]);
}

function compare<T extends Schema>(
  sweep: Sweep,
  subject: Subject<T>,
  tickRate: number,
  links: Links,
): (string | number)[][] {
  return Object.entries(links).map(([link, networks]) => {
    const trial = { ...networks, tickRate, seconds: sweep.seconds };
    const [plain, hinted] = [withoutHints(subject), subject]
      .map((each) => meanOverSeeds(sweep, (seed) => measureGuesses(each, trial, seed)));
    const both = (key: keyof typeof plain): string =>
      `${short(plain[key])} → ${short(hinted[key])}`;
    return [
      ...[subject.game.name, tickRate, link, both("errorCm"), hinted.errorCm / plain.errorCm],
      ...[both("missed"), both("stall")],
      Math.round(100 * (hinted.downBytes / plain.downBytes - 1)),
    ];
  });
}
