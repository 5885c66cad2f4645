// A batch is the unit that a seed repeats: one target, from a fresh start.
import { Random } from "../../engine/math/random.ts";
import { clientDatagrams, encryptedDatagrams, serverDatagrams, stateParts } from "./datagrams.ts";
import { documents } from "./documents.ts";
import { replayFiles } from "./replays.ts";
import { check, type Target } from "./target.ts";
import { joinRequests, requestHeaders, sessionFiles, tickets, tokens } from "./texts.ts";
import { viewMessages } from "./views.ts";

export const TARGETS = {
  "sealed-datagrams": encryptedDatagrams,
  "client-datagrams": clientDatagrams,
  "server-datagrams": serverDatagrams,
  "state-parts": stateParts,
  "documents": documents,
  "view-messages": viewMessages,
  "join-requests": joinRequests,
  "request-headers": requestHeaders,
  "tokens": tokens,
  "tickets": tickets,
  "session-files": sessionFiles,
  "replay-files": replayFiles,
} satisfies Record<string, Target>;

export type TargetName = keyof typeof TARGETS;

/** No case is over a few kilobytes, and no world here needs an array of this many elements. */
const MAX_ARRAY_LENGTH = 100_000;
const ARRAYS = ["Array", "ArrayBuffer", "Uint8Array", "Int32Array", "Float64Array"] as const;

export interface Batch {
  readonly target: TargetName;
  readonly seed: number;
  readonly cases: number;
}

/** How many cases had each outcome. */
export type Outcomes = Record<string, number>;

/** Throws what escaped a parser, or if a length in the input was made into an array. */
export function runBatch({ target, seed, cases }: Batch): Outcomes {
  const outcomes: Outcomes = {};
  using arrays = watchArrays();
  TARGETS[target].run(new Random(seed), cases, (outcome) => {
    check(arrays.longest <= MAX_ARRAY_LENGTH, `An array of ${arrays.longest} was asked for.`);
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  });
  return outcomes;
}

/** Notes the greatest length that any array is made with, even if that fails or is caught. */
export function watchArrays(): Disposable & { readonly longest: number } {
  const real = Object.fromEntries(ARRAYS.map((name) => [name, globalThis[name]])), { from } = Array;
  const watch = {
    longest: 0,
    [Symbol.dispose]: () => void (Object.assign(globalThis, real), Array.from = from),
  };
  const asked = (args: unknown[]): void => {
    const length = (args[0] as { length?: unknown } | undefined)?.length ?? args[0];
    if (typeof length === "number") watch.longest = Math.max(watch.longest, length);
  };
  const traps: ProxyHandler<typeof from> = {
    construct: (type, args) => (asked(args), Reflect.construct(type, args)),
    apply: (call, self, args) => (asked(args), Reflect.apply(call, self, args)),
  };
  Array.from = new Proxy(from, traps);
  for (const name of ARRAYS) {
    Object.assign(globalThis, { [name]: new Proxy<object>(real[name], traps) });
  }
  return watch;
}
