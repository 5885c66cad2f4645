// What a server tells the program that hosts it, and what it does when code fails.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import type { DesyncReport, MatchResult, ViolationReport } from "../../host.ts";
import { until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import puppet from "./puppet.ts";
import { admit, host, outcome, play, playsOn, Rogue, SECRET } from "./support.ts";

Deno.test("a game given as an object is hosted by one call, and another frees its ports", async () => {
  const first = await host({ game: puppet });
  using ann = await play(first);
  await first.stop();
  await first.stopped;
  assertEquals((await until("the goodbye", () => ann.closed)).reason, "stopped");
  Deno.listen({ hostname: "127.0.0.1", port: first.port }).close();
  Deno.listenDatagram({ transport: "udp", hostname: "127.0.0.1", port: first.port }).close();
});

Deno.test("the server's own bots play and send commands, and leave with the last person", async () => {
  await using server = await host({ bots: 2 });
  const [{ name }] = await server.rooms();
  using ann = await play(server);
  assertEquals([ann.room, ann.seat], [name, 2]);
  await until("their commands", () => ann.confirmed!.state.heard >= 40);
  await playsOn(ann);
  assertEquals(ann.confirmed!.state.heard, 40);
  assert(ann.confirmed!.state.moved > 20 && ann.totals.hashChecks > 0);
  assertEquals(ann.totals.desyncs, 0);
  ann.leave();
  await server.logged("closed");
});

for (const workers of [1, 2]) {
  Deno.test(`a result is offered until the hook takes it (${workers} workers)`, async () => {
    const results: MatchResult[] = [];
    const onResult = (result: MatchResult) =>
      results.push(result) < 3 ? Promise.reject(new Error("The backend is down.")) : undefined;
    await using server = await host({ workers, secret: SECRET, onResult });
    using ann = await play(server, { admission: admit("ann", { room: "r", data: '{"gun":3}' }) });
    const [{ match }] = await server.rooms();
    ann.sendCommand("finish");
    await until("the third try", () => results.length === 3);
    await server.stop();
    const players = [{ seat: 0, id: "ann", name: "Player" }], { tick } = results[0];
    const expected = { match, room: "r", tick, players, result: { heard: 1, loadout: 3 } };
    assertEquals(results, [expected, expected, expected]);
  });

  Deno.test(`a hook hears of cheating, and removes the cheat (${workers} workers)`, async () => {
    const reports: ViolationReport[] = [];
    await using server = await host({
      workers,
      secret: SECRET,
      onViolation: (it) => reports.push(it),
    });
    using ann = await play(server, { admission: admit("ann") });
    await using eve = await Rogue.seated(server, { admission: admit("eve") });
    const cheats = {
      seat: () => eve.input([1, 0], { seat: ann.seat }),
      window: () => eve.input([1, 0], { newestTick: 1_000_000 }),
      range: () => eve.input([2, 0]),
      check: () => eve.input([1, 1]),
    };
    for (const [kind, cheat] of Object.entries(cheats)) {
      await until(kind, async () => {
        await eve.send(eve.encrypt(cheat()));
        return reports.some((report) => report.kind === kind && report.count > 1);
      });
    }
    assertEquals(
      new Set(reports.map(({ player, room }) => player + room)),
      new Set([`eve${ann.room}`]),
    );
    reports[0].remove("No.");
    assertEquals(await eve.repeatUntil("close"), {
      type: "close",
      reason: "removed",
      detail: "No.",
    });
    assertEquals(await outcome(server, { resume: eve.grant.resume }), "removed");
    assertEquals(await outcome(server, { admission: admit("eve"), room: ann.room }), "removed");
    await playsOn(ann);
    assertEquals(ann.confirmed!.state.moved, 0);
    assertEquals(server.log.filter(({ event }) => event === "violation").length, 4);
  });

  Deno.test(`a step that throws ends its own room and no other (${workers} workers)`, async () => {
    await using server = await host({ workers });
    using ann = await play(server, { room: "doomed" });
    using bob = await play(server, { room: "b" });
    using cat = await play(server, { room: "c" });
    ann.sendCommand("throw");
    const { fields } = await server.logged("fault");
    assertMatch(String(fields!.stack), /A string broke[^]*puppet\.ts/);
    assertEquals(await until("the reason", () => ann.closed), {
      reason: "fault",
      detail: `The game failed on tick ${fields!.tick}.`,
    });
    assertEquals(await outcome(server, { settings: { broken: true } }), "fault");
    await Promise.all([playsOn(bob), playsOn(cat)]);
    assertEquals((await server.rooms()).map(({ name }) => name).sort(), ["b", "c"]);
  });
}

Deno.test("a game's result that throws also ends only its own room", async () => {
  await using server = await host({ secret: SECRET });
  using ann = await play(server, { admission: admit("ann", { room: "a", data: '{"gun":-1}' }) });
  using bob = await play(server, { admission: admit("bob", { room: "b" }) });
  ann.sendCommand("finish");
  assertStringIncludes((await server.logged("fault")).message, "no such gun");
  assertEquals((await until("the reason", () => ann.closed)).reason, "fault");
  await playsOn(bob);
});

Deno.test("a client whose world goes wrong reports the field, and a hook that throws is logged", async () => {
  const reports: DesyncReport[] = [], kinds: string[] = [];
  await using server = await host({
    onViolation: ({ kind }) => kinds.push(kind),
    onDesync(report) {
      reports.push(report);
      throw new Error("The hook broke.");
    },
  });
  using ann = await play(server);
  await playsOn(ann);
  ann.confirmed!.state.loadout = 99;
  const { differences, room, seat } = await until("the report", () => reports[0]);
  assertEquals([room, seat], [ann.room, 0]);
  assertEquals(differences, [{ field: "state.loadout", left: 99, right: 0 }]);
  assertStringIncludes((await server.logged("hook-failed")).message, "The hook broke.");
  await until("the violation", () => kinds.includes("desync"));
  await playsOn(ann);
  assertEquals([reports.length, ann.confirmed!.state.loadout], [1, 0]);
});

Deno.test("a result that no hook ever took is left in the log", async () => {
  await using server = await host({ onResult: () => Promise.reject(new Error("Down.")) });
  using ann = await play(server);
  ann.sendCommand("finish");
  await server.logged("hook-failed");
  await server.stop();
  assertStringIncludes((await server.logged("result-undelivered")).message, '"heard":1');
});

Deno.test("a player who returns while a server with data is stopping is told to try again", async () => {
  using folder = scratchFolder();
  await using server = await host({ data: folder.path });
  await using ann = await Rogue.seated(server);
  server.stop();
  await server.logged("closed");
  const answer = await outcome(server, { resume: ann.grant.resume }).catch(() => "no answer");
  assertMatch(answer, /unavailable|no answer/);
});
