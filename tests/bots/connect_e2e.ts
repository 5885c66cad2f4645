// `connect`, on real sockets, against a server in this process.
import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import { openUdp, signAdmission, startServer } from "../../host.ts";
import { connect, defineGame } from "../../mod.ts";
import { withFallback } from "../../net/connect/choose_transport.ts";
import { freePort, readRooms, until } from "../support/processes.ts";
import { runners } from "../support/runners.ts";

const SECRET = "a secret that is long enough";

/** Servers, mocks and connections, all ended when the test ends. */
function scene() {
  const stack = new AsyncDisposableStack();
  return {
    async serve(options = {}) {
      const server = await startServer({ game: runners, port: 0, log() {}, ...options });
      return stack.adopt(server, () => server.stop());
    },
    mock(handler) {
      const mock = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
      return Object.assign(stack.use(mock), { url: `http://127.0.0.1:${mock.addr.port}` });
    },
    join(server, options = {}, game = runners) {
      const connection = connect(game, { server: server.url, transport: openUdp, ...options });
      return stack.adopt(connection, () => connection.disconnect());
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

function memoryStore(token?) {
  return { load: () => token, save: (next) => token = next };
}

const said = (player) => player.confirmed?.state.runners.at(player.seat)?.said;

/** Raises the player's score by one, and waits until the server has confirmed it. */
async function score(player) {
  await player.live();
  const before = await until("the player's row", () => said(player) + 1) - 1;
  player.sendCommand("point");
  await until("the point", () => said(player) === before + 1);
}

async function refusalOf(player) {
  await assertRejects(() => player.live());
  assertEquals(player.closed, { reason: "refused", detail: player.problem.message });
  return player.problem;
}

Deno.test("players on UDP and on WebSocket share a room, and leaving frees the seat", async () => {
  await using the = scene();
  const server = await the.serve(), store = memoryStore();
  const native = the.join(server, { room: "den", name: "Native", resume: store });
  const page = the.join(server, { room: "den", transport: "websocket", mode: "lockstep" });
  await Promise.all([score(native), score(page)]);
  assertEquals([native.transport, page.transport, page.room], ["UDP", "WebSocket", "den"]);

  native.setInput({ move: 1 });
  await until("the run", () => page.world.state.runners.at(native.seat).x > 5);
  assert(page.totals.hashChecks > 0);
  assertEquals(page.totals.desyncs, 0);

  native.leave();
  assertEquals([native.status, store.load()], ["closed", undefined]);
  await until(
    "one player",
    async () => (await readRooms(server.url))[0].players.length === 1,
    30e3,
  );
});

Deno.test("a cut link comes back to the same seat and score, while another plays on", async () => {
  await using the = scene();
  const server = await the.serve(), other = the.join(server);
  await other.live();
  const player = the.join(server, { network: "wifi" });
  await score(player);
  const { seat } = player, { tick } = other.confirmed;
  player.cut(2000);
  await until("the silence", () => player.status === "reconnecting");
  await score(player);
  assertEquals([player.seat, said(player), player.totals.seatsLost], [seat, 2, 0]);
  assert(player.totals.reconnects >= 1 && other.confirmed.tick > tick);
});

Deno.test("a player whose address changes plays on without joining again", async () => {
  await using the = scene();
  let move, tickets = 0;
  const transport = async (...args) => {
    let socket = await openUdp(...args);
    tickets++;
    move = async () => {
      socket.close();
      socket = await openUdp(args[0], args[1], new AbortController().signal);
    };
    return { name: "UDP", send: (it) => socket.send(it), close: () => socket.close() };
  };
  const player = the.join(await the.serve(), { transport });
  await score(player);
  // A busy machine can starve any one move into a new join, but not each of them.
  await until("a move on one ticket", async () => {
    const before = tickets;
    await move();
    await score(player);
    return tickets === before;
  });
  assertEquals(player.totals.seatsLost, 0);
});

Deno.test("a kept token brings a new client to the seat, and a wrong one to another", async () => {
  await using the = scene();
  const server = await the.serve(), resume = memoryStore();
  await the.join(server).live();
  const first = the.join(server, { resume });
  await score(first);
  first.disconnect();

  const stranger = the.join(server, { resume: memoryStore("nonsense") });
  const second = the.join(server, { resume });
  await Promise.all([score(second), stranger.live()]);
  assertEquals([second.seat, said(second), second.totals.seatsLost], [1, 2, 0]);
  assertEquals([stranger.seat, stranger.totals.seatsLost], [2, 1]);
});

Deno.test("a client whose first server is gone returns through one that it learnt of", async () => {
  await using the = scene();
  const server = await the.serve();
  const hung = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  let isUp = true, listener, socket;
  const door = the.mock(async (request) => {
    if (!isUp) return new Response("Bad gateway", { status: 502 });
    const reply = await fetch(`${server.url}/join`, { method: "POST", body: await request.text() });
    const fleet = [`http://127.0.0.1:${hung.addr.port}`, server.url];
    return Response.json({ ...await reply.json(), fleet });
  });
  using _ = hung;
  const transport = async (...args) => socket = await openUdp(args[0], listener = args[1], args[2]);
  const player = the.join(door, { transport });
  await score(player);

  isUp = false;
  socket.close();
  listener.closed();
  await until("the problem", () => player.problem?.code === "unreachable");
  await score(player);
  assertEquals([said(player), player.totals.seatsLost, player.problem], [2, 0, undefined]);
});

Deno.test("a player whose match is gone is told so, and is put in no other", async () => {
  await using the = scene();
  const options = { port: freePort(), secret: SECRET }, resume = memoryStore();
  const admission = () => signAdmission(SECRET, { player: "p", expiresAtMs: Date.now() + 600e3 });
  const server = await the.serve(options), player = the.join(server, { admission, resume });
  await player.live();
  player.cut(600e3);
  await server.stop();
  await the.serve(options);
  player.cut(0);
  await until("the end", () => player.closed);
  assertEquals([player.closed.reason, resume.load()], ["finished", undefined]);
});

Deno.test("a refusal closes the connection, and says why", async () => {
  await using the = scene();
  const server = await the.serve({ players: 1 }), guarded = await the.serve({ secret: SECRET });
  await the.join(server, { room: "one" }).live();
  const newer = defineGame({ ...runners.schema, version: 2 });
  const failing = () => Promise.reject(new Error("not signed in"));

  assertEquals((await refusalOf(the.join(server, { room: "one" }))).code, "full");
  assertMatch((await refusalOf(the.join(server, {}, newer))).message, /Update the server/);
  assertEquals((await refusalOf(the.join(guarded))).code, "admission");
  assertMatch((await refusalOf(the.join(guarded, { admission: failing }))).message, /signed in/);
});

Deno.test("a manual connection moves only when its own loop updates it", async () => {
  await using the = scene();
  const server = await the.serve(), player = the.join(server, { manual: true });
  const witness = the.join(server);
  await score(witness);
  assertEquals([player.status, player.seat], ["connecting", undefined]);
  await until("live", () => (player.update(), player.status === "live"));
  const { tick } = player.world;
  await score(witness);
  assertEquals(player.world.tick, tick);
});

Deno.test("a simulated link can be added and taken away in mid-match", async () => {
  await using the = scene();
  const player = the.join(await the.serve());
  await player.live();
  player.simulate({ delayMs: 150 });
  await until("a long round trip", () => player.network.roundTripMs > 280);
  player.simulate(undefined);
  await until("a short one", () => player.network.roundTripMs < 150);
});

Deno.test("a wrong option is refused at the call", () => {
  const wrong = (options, text) =>
    assertThrows(() => connect(runners, { manual: true, ...options }), Error, text);
  wrong({ rooom: "den" }, 'Did you mean "room"?');
  wrong({ server: "ftp://example.invalid" }, "HOST:PORT or an HTTP URL");
  wrong({ transport: "udp" }, "auto, webtransport or websocket");
  wrong({ network: "5g" }, "No network is called");
});

Deno.test("the fallback opens when the first transport fails or hangs, and only then", async () => {
  const events = [];
  const opens = (name) => () => {
    events.push(`open ${name}`);
    return Promise.resolve({ name, close: () => events.push(`close ${name}`) });
  };
  const fails = (name) => () => Promise.reject(new Error(name));
  const opensTooLate = (_, __, signal) =>
    new Promise((go) => signal.addEventListener("abort", go)).then(opens("late"));
  const open = (a, b) => withFallback(a, b)({}, {}, new AbortController().signal);

  assertEquals((await open(opens("first"), opens("unused"))).name, "first");
  assertEquals((await open(fails("first"), opens("second"))).name, "second");
  assertEquals((await open(opensTooLate, opens("third"))).name, "third");
  await assertRejects(() => open(fails("first"), fails("second")), Error, "second");
  assertEquals(events, ["open first", "open second", "open third", "open late", "close late"]);
});
