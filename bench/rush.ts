// `deno task bench:rush`: rushes at the HTTP port of a server of its own, while bots play.
import { connect, type Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { rulesOf } from "../engine/game/rules.ts";
import arena from "../games/arena/mod.ts";
import { flag, runCommand } from "../cli/command/mod.ts";
import { encodeJoinRequest } from "../net/protocol/join.ts";
import { type ServerProcess, spawnServer, spawnTask } from "../tests/support/processes.ts";
import { head, row } from "./support/markdown.ts";

const SPEC = {
  name: "deno task bench:rush",
  summary: "Rushes a local server with requests while 8 bots play, and prints a Markdown table.",
  flags: {
    connections: flag.integer({ min: 1, max: 4000, default: 500, help: "Connections at once." }),
    seconds: flag.integer({ min: 1, max: 60, default: 5, help: "The length of each rush." }),
  },
};
const BOTS = 8;
const MOST_MISSED = 0.02;

const JOIN = encodeJoinRequest({ game: rulesOf(arena).identity });
const headers = (start: string, ...more: string[]) =>
  [`${start} HTTP/1.1`, "host: 127.0.0.1", ...more, "\r\n"].join("\r\n");

/** What each connection sends, and sends again when it is answered. */
const RUSHES: Record<string, string> = {
  "None": "",
  "The page, from its first request on": headers("GET /page.js", "accept-encoding: gzip"),
  "A new connection for each request": headers("GET /fleet", "connection: close"),
  "1,500 pipelined requests at a time": headers("GET /fleet").repeat(1500),
  "Bodies in chunks of one byte": headers("POST /join", "transfer-encoding: chunked") +
    `${"1\r\nx\r\n".repeat(8000)}0\r\n\r\n`,
  "Joins": headers("POST /join", `content-length: ${JOIN.length}`) + JOIN,
};

/** Keeps `count` connections sending `request`, until it is disposed of. */
function rush(port: number, request: string, count: number): Disposable {
  const sockets = new Set<Socket>();
  function open(): void {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    socket.on("close", () => sockets.delete(socket) && open());
    socket.on("data", (data: Uint8Array) => {
      const isAnswer = String.fromCharCode(...data.subarray(0, 5)) === "HTTP/";
      if (isAnswer && socket.writableLength === 0) socket.write(request);
    });
    sockets.add(socket);
    socket.write(request);
  }
  for (let i = 0; i < count && request; i++) open();
  return { [Symbol.dispose]: () => sockets.forEach((it) => sockets.delete(it) && it.destroy()) };
}

async function slowestProbeMs({ url }: ServerProcess, seconds: number): Promise<number> {
  let slowestMs = 0;
  for (const endMs = performance.now() + seconds * 1000; performance.now() < endMs;) {
    const startMs = performance.now();
    await (await fetch(`${url}/healthz`)).text();
    slowestMs = Math.max(slowestMs, performance.now() - startMs);
    await delay(100);
  }
  return slowestMs;
}

await runCommand(SPEC, async ({ connections, seconds }) => {
  await using server = await spawnServer();
  const args = ["--server", server.address, "--bots", BOTS, "--duration", 600];
  await using _bots = spawnTask("bot", args);
  await server.logged("joined", BOTS);
  await delay(3000);
  head("Rush", "Missed inputs", "Slowest `/healthz`");
  let worst = 0;
  for (const [name, request] of Object.entries(RUSHES)) {
    const before = await server.metrics();
    let probeMs;
    {
      using _rush = rush(server.port, request, connections);
      probeMs = await slowestProbeMs(server, seconds);
    }
    const after = await server.metrics();
    const added = (name: string) => after[`tickwire_${name}`] - before[`tickwire_${name}`];
    const missed = added("missed_inputs_total") / added("inputs_total");
    worst = Math.max(worst, missed);
    row(name, `${(100 * missed).toFixed(2)}%`, `${Math.round(probeMs)} ms`);
  }
  return worst < MOST_MISSED ? 0 : 1;
});
