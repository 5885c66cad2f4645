// After a restart, everyone behind one address comes back at once.
import { assert, assertEquals, assertLess } from "@std/assert";
import { JoinLimits } from "../../net/lobby/join_limits.ts";
import { grant, host, outcome, play, playsOn } from "../host/support.ts";
import { until } from "../support/processes.ts";

const SCHOOL = "192.0.2.1";
const holder = (id) => ({ player: id && { id }, room: "r", match: "m" });

Deno.test("each who returns has an allowance of their own, and no more", () => {
  const limits = new JoinLimits(120, 15_000);
  // A try every half second, through a takeover of ten.
  for (let nowMs = 0; nowMs < 10_000; nowMs += 500) {
    for (let i = 0; i < 200; i++) assert(limits.allows(SCHOOL, holder(`${i}`), nowMs));
  }
  const allowed = (applicant) =>
    Array.from({ length: 1000 }).filter(() => limits.allows(SCHOOL, applicant, 60_000)).length;
  assertEquals([{ room: "r" }, holder("1"), holder(), undefined].map(allowed), [120, 20, 20, 0]);
});

Deno.test("a connection is kept for a return only as long as its ticket", () => {
  const limits = new JoinLimits(120, 15_000);
  for (const nowMs of [0, 10_000]) limits.reserveConnections(SCHOOL, nowMs);
  assert(!limits.takeConnection("192.0.2.2", 0));
  assertEquals([1, 2, 3].map(() => limits.takeConnection(SCHOOL, 15_000)), [true, true, false]);
});

Deno.test("resume tokens pass an address's spent limit, but a chain of them is no flood", async () => {
  await using server = await host({ maxJoinsPerMinute: 8 });
  const grants = await Promise.all(Array.from({ length: 8 }, () => grant(server)));
  assertEquals(await outcome(server), "rate");
  assertEquals(await outcome(server, { resume: "forged" }), "rate");
  for (const { resume } of grants) assertEquals(await outcome(server, { resume }), "granted");
  let { resume } = grants[0], count = 0;
  while (await outcome(server, { resume }) === "granted") {
    ({ resume } = await grant(server, { resume }).catch(() => ({ resume })));
    assertLess(++count, 100);
  }
});

Deno.test("the token of a match that is over has no allowance", async () => {
  await using server = await host({ maxJoinsPerMinute: 1 });
  let resume;
  using ann = await play(server, { resume: { load() {}, save: (it) => resume ??= it } });
  ann.leave();
  await until("the room to close", async () => (await server.rooms()).length === 0);
  assertEquals(await outcome(server, { resume }), "ended");
  assertEquals(await outcome(server, { resume }), "rate");
});

Deno.test("one who returns connects though the address has all its connections", async () => {
  await using server = await host({ maxConnectionsPerAddress: 1 });
  const { resume } = await grant(server);
  using ann = await play(server, { transport: "websocket" });
  using bob = await play(server, {
    transport: "websocket",
    resume: { load: () => resume, save() {} },
  });
  await playsOn(ann);
  assertEquals([bob.seat, (await server.metrics()).tickwire_tunnels], [0, 2]);
});
