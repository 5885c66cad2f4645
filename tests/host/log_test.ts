// A log that stalls or fails loses lines, counts them, and holds nothing up.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { printLog } from "../../net/host/log.ts";
import { Outlet } from "../../net/host/outlet.ts";
import { host, play, playsOn } from "./support.ts";

/** An outlet into a file that takes `space` more bytes, a few at a time, and may stall. */
function outletOnDisk() {
  const disk = { text: "", space: Infinity, gate: Promise.resolve() };
  const outlet = new Outlet(async (bytes) => {
    await disk.gate;
    const count = Math.min(bytes.length, disk.space, 70_000);
    if (count === 0) throw new Error("No space left on device");
    disk.space -= count;
    disk.text += new TextDecoder().decode(bytes.subarray(0, count));
    return count;
  });
  return { disk, outlet };
}

Deno.test("a stalled log keeps a bounded queue, puts errors first, and then marks its gap", async () => {
  const { disk, outlet } = outletOnDisk(), log = printLog("json", outlet);
  const stall = Promise.withResolvers<void>(), LINES = 5000;
  disk.gate = stall.promise;
  for (let i = 0; i < LINES; i++) log({ level: "info", event: "noise", message: "x".repeat(500) });
  log({ level: "error", event: "vital", message: "A result." });
  stall.resolve();
  await outlet.flush();
  log({ level: "info", event: "later", message: "" });
  await outlet.flush();
  const entries = disk.text.trim().split("\n").map((line) => JSON.parse(line));
  const named = (event) => entries.filter((entry) => entry.event === event);
  assertLess(disk.text.length, 1.1 * 2 ** 20);
  assertGreater(outlet.dropped, 0);
  assertEquals(named("noise").length + outlet.dropped, LINES);
  assertEquals(named("log-dropped").map(({ lines }) => lines), [outlet.dropped]);
  assertEquals([named("vital").length, named("later").length], [1, 1]);
});

Deno.test("wherever a disk fills, each line is whole or counted, and the next starts afresh", async () => {
  const lines = ["first", "second", "third"];
  for (let space = 0; space <= 20; space++) {
    const { disk, outlet } = outletOnDisk();
    disk.space = space;
    for (const line of lines) outlet.print(line);
    await outlet.flush();
    const whole = disk.text.split("\n").length - 1;
    assertEquals(whole + outlet.dropped, lines.length, `${space} bytes`);
    disk.space = Infinity;
    outlet.print("after");
    await outlet.flush();
    assert(`\n${disk.text}`.endsWith("\nafter\n") && !disk.text.includes("\n\n"), `${space} bytes`);
  }
});

Deno.test("a log of the host's own that throws or rejects harms no match, and is counted", async () => {
  const failures = [() => Promise.reject(new Error("Down.")), () => JSON.parse("")];
  let calls = 0;
  await using server = await host({ log: () => failures[calls++ % 2]() });
  using ann = await play(server);
  await playsOn(ann);
  assertGreater(calls, 2);
  assertGreater((await server.metrics()).tickwire_log_lines_dropped_total, 2);
});
