// The server's own limits and times, as it ships.
import { connect } from "node:net";
import { assertEquals, assertGreater, assertStringIncludes } from "@std/assert";
import puppet from "../host/puppet.ts";
import { grant, host, outcome } from "../host/support.ts";
import { until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

Deno.test("200 players behind one address are all let back at their first try", async () => {
  using folder = scratchFolder();
  const options = {
    game: puppet,
    open: true,
    trustProxy: true,
    data: folder.path,
    ticketSeconds: 600,
  };
  const from = (host: number) => ({ "x-forwarded-for": `192.0.2.${host}` });
  await using first = await host(options);
  const tokens = [];
  for (let i = 0; i < 200; i++) tokens.push((await grant(first, {}, from(i))).resume);
  await first.stop();
  await using second = await host(options);
  for (const resume of tokens) assertEquals(await outcome(second, { resume }, from(1)), "granted");
});

Deno.test("an idle connection is kept for longer than one that drips blank lines", async () => {
  await using server = await host();
  const startMs = performance.now(), request = "GET /healthz HTTP/1.1\r\nhost: a\r\n\r\n";
  const [idle, slow] = [0, 1].map(() => {
    const socket = Object.assign(connect(server.port, "127.0.0.1"), { heard: "" });
    return socket.on("data", (it) => socket.heard += it).on("error", () => {});
  });
  idle.write(request);
  await until("the slow one to be closed", () => {
    slow.write("\r\n");
    return slow.closed;
  });
  assertGreater(performance.now() - startMs, 9000);
  idle.heard = "";
  idle.write(request);
  assertStringIncludes(await until("an answer", () => idle.heard), "200 OK");
  idle.destroy();
});
