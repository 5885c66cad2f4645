import { assertEquals, assertGreater } from "@std/assert";
import { runBatch, type TargetName, TARGETS, watchArrays } from "../../tools/fuzz/batch.ts";

/** Outcomes that a run must reach, or it has only been knocking on the parser's front door. */
const REACHED: Record<TargetName, string[]> = {
  "sealed-datagrams": ["dropped"],
  "client-datagrams": ["read", "malformed"],
  "server-datagrams": ["read", "malformed"],
  "state-parts": ["whole", "unfinished", "malformed"],
  "documents": ["presence", "wishes", "malformed"],
  "view-messages": ["patch", "parts", "chat", "malformed"],
  "join-requests": ["admitted", "settings", "protocol", "malformed"],
  "request-headers": ["allowed", "forbidden", "malformed"],
  "tokens": ["forged", "signed: admitted", "signed: admission", "signed: resume"],
  "tickets": ["granted", "refused"],
  "session-files": ["read", "refused"],
  "replay-files": [
    "refused",
    "failed on a tick",
    "described",
    "compared",
    "verified",
    "adapted",
    "played",
  ],
};

for (const target of Object.keys(TARGETS) as TargetName[]) {
  Deno.test(`fuzzed ${target.replace("-", " ")} break nothing`, () => {
    for (const seed of [1, 2]) {
      const outcomes = runBatch({ target, seed, cases: 1500 });
      for (const outcome of REACHED[target]) assertGreater(outcomes[outcome] ?? 0, 0, outcome);
    }
  });
}

Deno.test("the fuzzer sees each way in which a length can become an array", () => {
  using arrays = watchArrays();
  const ways = [
    (length: number) => new Uint8Array(length),
    (length: number) => new Int32Array(length),
    (length: number) => Array(length),
    (length: number) => Array.from({ length }),
  ];
  const seen = ways.map((make, i) => (make(1000 + i), arrays.longest));
  assertEquals(seen, [1000, 1001, 1002, 1003]);
});
