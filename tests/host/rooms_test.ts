// Goodbyes and outcomes over real sockets.
import { assertEquals, assertNotEquals } from "@std/assert";
import { until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { admit, grant, host, http, join, outcome, play, SECRET } from "./support.ts";

Deno.test("a page says goodbye with no preflight, and its seat is free at the answer", async () => {
  const origin = "https://game.example";
  await using server = await host({ players: 2, allowOrigins: [origin], maxJoinsPerMinute: 6 });
  using _host = await play(server, { room: "den" });
  const leave = (body: object, from = origin) => {
    const headers = { origin: from, "content-type": "text/plain" };
    return http(server, "/leave", { method: "POST", headers, body: JSON.stringify(body) });
  };
  const { resume } = await grant(server, { room: "den" });
  assertEquals((await leave({ resume }, "https://other.example")).status, 403);
  assertEquals((await leave({ resume: `${resume}0` })).status, 401);
  assertEquals((await leave({ resume, seat: -1 })).status, 400);
  // More than its address may join.
  for (let i = 0; i < 10; i++) {
    const { status, headers, text } = await leave({ resume });
    assertEquals([status, headers["access-control-allow-origin"]], [200, origin]);
    assertEquals(text, '{"left":true}');
  }
  assertEquals((await server.metrics()).tickwire_players, 1);
  assertEquals(await outcome(server, { room: "den" }), "granted");
});

Deno.test("a ranked match's outcome, and its end, outlast a restart", async () => {
  using folder = scratchFolder();
  const options = { secret: SECRET, data: folder.path },
    admission = admit("ann", { match: "cup-1" });
  await using first = await host(options);
  using ann = await play(first, { admission });
  ann.sendCommand("finish");
  await until("the result", () => ann.outcome);
  await until("the end", () => ann.closed);
  await first.stop();
  await using second = await host(options);
  const reply = await join(second, { admission });
  assertEquals([reply.refused, reply.outcome], ["ended", ann.outcome]);
  assertNotEquals((await grant(second, { admission: admit("ann") })).ticket.match, "cup-1");
});
