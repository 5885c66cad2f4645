// After a restart, everyone behind one address comes back at once.
import { assert, assertEquals, assertLess, assertStringIncludes } from "@std/assert";
import { connect } from "../../mod.ts";
import { Tunnels } from "../../net/host/server/tunnels.ts";
import { JoinLimits } from "../../net/lobby/join_limits.ts";
import puppet from "../host/puppet.ts";
import { grant, host, outcome, play, playsOn } from "../host/support.ts";
import { until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const SCHOOL = "192.0.2.1";
const holder = (id) => ({ party: id ? [{ player: { id } }] : [], room: "r", match: "m" });

Deno.test("each who returns has an allowance of their own, and no more", () => {
  const limits = new JoinLimits(120, 15_000);
  // A try every half second, through a takeover of ten.
  for (let nowMs = 0; nowMs < 10_000; nowMs += 500) {
    for (let i = 0; i < 200; i++) {
      assertEquals(limits.charge(SCHOOL, holder(`${i}`), nowMs), "holder");
      limits.refund(SCHOOL, holder(`${i}`), nowMs);
    }
  }
  const granted = (applicant) =>
    Array.from({ length: 1000 }).filter(() => limits.charge(SCHOOL, applicant, 60_000)).length;
  const spectators = [undefined, 1, 2].map((spectator) => ({ ...holder(), spectator }));
  const applicants = [{ room: "r" }, holder("1"), ...spectators, undefined];
  assertEquals(applicants.map(granted), [120, 3, 3, 3, 3, 0]);
});

Deno.test("a holder has one reservation, which lasts as long as its ticket", () => {
  const limits = new JoinLimits(120, 15_000);
  limits.reserveConnections(SCHOOL, holder("ann"), 0);
  limits.reserveConnections(SCHOOL, holder("bob"), 0);
  for (const nowMs of [9000, 10_000]) limits.reserveConnections(SCHOOL, holder("ann"), nowMs);
  assert(!limits.takeConnection("192.0.2.2", 0));
  assertEquals([1, 2, 3].map(() => limits.takeConnection(SCHOOL, 15_000)), [true, true, false]);
});

Deno.test("a silent connection gives way, and no reservation passes the server's own bound", () => {
  const limits = { maxSessions: 2, maxConnectionsPerAddress: 2, maxDatagramsPerSecond: 300 };
  const tunnels = new Tunnels(limits, () => {}), closed = [];
  const [none, any] = [false, true].map((has) => ({ takeConnection: () => has }));
  const open = (name) => tunnels.connect({ address: SCHOOL, close: () => closed.push(name) });
  const ann = open("ann");
  open("bob");
  const openedMs = performance.now();
  while (performance.now() < openedMs + 2);
  ann.receive(new Uint8Array());
  assert(!tunnels.makeRoomFor(SCHOOL, false, none, openedMs));
  assert(tunnels.makeRoomFor(SCHOOL, false, none, openedMs + 3001));
  assertEquals(closed, ["bob"]);
  while (tunnels.makeRoomFor(SCHOOL, false, any, openedMs) && tunnels.size < 9) open("more");
  assertEquals(tunnels.size, 4);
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
    assertLess(++count, 20);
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

Deno.test("one client more than an address may connect stays out, and is told", async () => {
  await using server = await host({ maxConnectionsPerAddress: 2 });
  using _ann = await play(server, { transport: "websocket" });
  using _bob = await play(server, { transport: "websocket" });
  let tickets = 0;
  const resume = { load() {}, save: (token) => tickets += token ? 1 : 0 };
  const cy = connect(puppet, { server: server.url, transport: "websocket", resume });
  try {
    await until("its third try", () => tickets >= 3 || cy.status === "live");
    assertEquals((await server.metrics()).tickwire_tunnels, 2);
    assertStringIncludes(cy.problem.message, "all the connections that it is allowed");
  } finally {
    cy.leave();
  }
});

Deno.test("after a restart, those who return connect past their address's limit", async () => {
  using folder = scratchFolder();
  const options = { maxConnectionsPerAddress: 1, data: folder.path };
  await using first = await host(options);
  const grants = [await grant(first), await grant(first), await grant(first)];
  await first.stop();
  await using second = await host(options);
  using stack = new DisposableStack();
  for (const { resume } of grants) {
    const store = { load: () => resume, save() {} };
    await playsOn(stack.use(await play(second, { transport: "websocket", resume: store })));
  }
  assertEquals((await second.metrics()).tickwire_tunnels, 3);
});
