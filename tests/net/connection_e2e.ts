// Leaving, parties, outcomes and rematches through `connect`, on real sockets.
import { assert, assertEquals, assertRejects } from "@std/assert";
import { openUdp, startServer } from "../../host.ts";
import { connect } from "../../mod.ts";
import { openWebTransport } from "../../net/connect/webtransport.ts";
import { until } from "../support/processes.ts";
import { evening, eveningGame, heard, namesOf, seatsOf, tap } from "./evening.ts";

const pair = eveningGame({ maxPlayers: 2, room: {}, rematch: undefined });
const TRANSPORTS = { UDP: openUdp, WebSocket: "websocket", WebTransport: openWebTransport };

/** A server and its clients, all ended when the test ends. */
async function scene(game, options = {}) {
  const stack = new AsyncDisposableStack();
  const server = await startServer({ game, port: 0, log() {}, ...options });
  stack.defer(() => server.stop());
  const join = (options = {}) => {
    const client = connect(game, {
      server: server.url,
      room: "den",
      transport: openUdp,
      ...options,
    });
    return stack.adopt(client, () => client.disconnect());
  };
  return {
    server,
    join,
    async seat(options?) {
      const client = join(options);
      await client.live();
      await until("a row", () => client.confirmed.players.at(client.players.at(-1).seat));
      return client;
    },
    /** The address of a way to the server on which `intercept` may answer, or hold an answer back. */
    proxy(intercept) {
      const options = { hostname: "127.0.0.1", port: 0, onListen() {} };
      const mock = stack.use(Deno.serve(options, async (request) => {
        const { pathname } = new URL(request.url), text = await request.text();
        const pass = (body = text) => fetch(server.url + pathname, { method: "POST", body });
        return intercept(pathname, pass, text);
      }));
      return `http://127.0.0.1:${mock.addr.port}`;
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tooOld = (path, pass) => path === "/leave" ? new Response("No", { status: 404 }) : pass();

function memoryStore(token?) {
  return { load: () => token, save: (next) => token = next };
}

for (const [name, transport] of Object.entries(TRANSPORTS)) {
  Deno.test(`leaving a full room and joining at once works 20 times of 20 (${name})`, async () => {
    await using the = await scene(pair);
    await the.seat();
    let player = await the.seat({ transport, network: "wifi" });
    for (let i = 0; i < 20; i++) {
      if (i % 4 === 0) player.cut(60_000);
      player.leave();
      player = await the.seat({ transport, network: i % 2 ? "wifi" : undefined });
      assertEquals([player.seat, player.transport], [1, name]);
    }
  });
}

Deno.test("leaving at any moment of a join leaves no ghost, also on an older server", async () => {
  await using the = await scene(evening);
  await the.seat();
  for (const isOld of [false, true]) {
    const server = the.proxy(async (path, pass) => {
      const reply = await (isOld ? tooOld(path, pass) : pass());
      return await sleep(20), reply;
    });
    for (const ms of [0, 5, 15, 30, 45, 70, 150]) {
      const resume = memoryStore(), leaver = the.join({ server, resume, transport: "websocket" });
      await sleep(ms);
      await leaver.leave();
      assertEquals([leaver.status, resume.load()], ["closed", undefined]);
      // A ghost would push the next player to another seat.
      const next = await the.seat();
      assertEquals(next.seat, 1, `after ${ms} ms`);
      await next.leave();
    }
  }
});

Deno.test("a process can exit as soon as it has left, or by itself if it does not wait", async () => {
  await using the = await scene(evening);
  await the.seat();
  for (const ending of ["await player.leave(); Deno.exit();", "player.leave();"]) {
    const code = `
      import { connect } from "${import.meta.resolve("../../mod.ts")}";
      import { evening } from "${import.meta.resolve("./evening.ts")}";
      const player = connect(evening, { server: "${the.server.url}", room: "den", transport: "websocket" });
      await player.live();
      player.cut(60000);
      ${ending}`;
    const { success } = await new Deno.Command(Deno.execPath(), { args: ["eval", code] }).output();
    assert(success);
    const next = await the.seat();
    assertEquals(next.seat, 1);
    await next.leave();
  }
});

Deno.test("a join that only joins, or meets a lock or a full room, says so by a code", async () => {
  await using the = await scene(evening);
  const codeOf = async (options) =>
    (await assertRejects(() => the.join(options).live())).cause.code;
  assertEquals(await codeOf({ create: false }), "absent");
  const host = await the.seat({ team: "blue", reserve: 2, room: undefined });
  const { room } = host, friend = await the.seat({ room, create: false, locals: [{}, {}] });
  assertEquals([friend.match, host.confirmed.players.at(0).team], [host.match, "blue"]);
  assertEquals(await codeOf({ room, locals: [{}, {}] }), "full");
  host.sendCommand("lock");
  await until("the lock", () => friend.presence.isLocked);
  assertEquals(await codeOf({ room }), "locked");
});

Deno.test("a party grows and shrinks on one session, and a reload brings back who is left", async () => {
  await using the = await scene(evening);
  let transports = 0, losesAnswer = false;
  const transport = (...args) => (transports++, openUdp(...args)), resume = memoryStore();
  const server = the.proxy(async (_, pass) => {
    const reply = await pass();
    return losesAnswer
      ? (losesAnswer = false, new Response("Bad gateway", { status: 502 }))
      : reply;
  });
  const client = await the.seat({ server, transport, resume, name: "A", locals: [{ name: "B" }] });
  losesAnswer = true;
  const third = await client.addPlayer({ name: "C" });
  losesAnswer = true;
  await client.players[0].leave();
  tap(third);
  await until("the tap", () => client.confirmed.state.rows.at(third.seat)?.taps === 1);
  await until("the names", () => `${namesOf(client)}` === "B,C");
  assertEquals([transports, client.totals.statesApplied], [1, 1]);

  client.disconnect();
  const reloaded = await the.seat({ resume });
  assertEquals([seatsOf(reloaded), reloaded.totals.seatsLost], [[1, 2], 0]);
});

Deno.test("a newcomer in a seat just left is not taken for its last holder on a slow link", async () => {
  await using the = await scene(evening);
  await Promise.all([0, 100, 250].map(async (ms) => {
    const client = await the.seat({ room: `den${ms}`, locals: [{}], network: { delayMs: 150 } });
    const leaver = client.players[1];
    leaver.setName("Old");
    leaver.sendCommand("hello");
    leaver.setInput({ move: 1 });
    await sleep(ms / 5);
    await leaver.leave();
    await sleep(ms / 2);
    const newcomer = await client.addPlayer({ name: "New" });
    newcomer.sendCommand("mark", { value: 1 });
    const row = () => client.confirmed.state.rows.at(1);
    await until("the mark", () => row()?.marks === 1 && namesOf(client)[1] === "New");
    assertEquals([seatsOf(client), row().x], [[0, 1], 0]);
  }));
});

Deno.test("adding a player waits for a lobby that is away, and not for ever for an admission", async () => {
  await using the = await scene(evening);
  let failures = 0;
  const server = the.proxy((_, pass) =>
    failures-- > 0 ? new Response("", { status: 502 }) : pass()
  );
  const client = await the.seat({ server });
  const hanging = assertRejects(() => client.addPlayer({ admission: () => new Promise(() => {}) }));
  failures = 4;
  const adding = client.addPlayer();
  assertEquals([(await hanging).cause.code, (await adding).seat], ["admission", 1]);
});

Deno.test("a party that a server too old for parties would split is refused whole", async () => {
  await using the = await scene(pair);
  await the.seat();
  const server = the.proxy((path, pass, body) =>
    tooOld(path, () => pass(JSON.stringify({ ...JSON.parse(body), locals: undefined })))
  );
  const party = the.join({ server, locals: [{}] });
  assertEquals((await assertRejects(() => party.live())).cause.code, "protocol");
  assertEquals((await the.seat({ server })).seat, 1);
});

Deno.test("the outcome reaches one who was cut off at the end, and one who reloads after it", async () => {
  await using the = await scene(pair);
  const resume = memoryStore(), winner = await the.seat(), away = await the.seat({ resume });
  const watcher = the.join({ spectate: true }), token = resume.load();
  await watcher.live();
  const told = [winner, away, watcher].map((client) => heard(client, "outcome"));
  away.cut(4500);
  watcher.cut(4500);
  winner.sendCommand("finish");
  await until("the end", () => away.closed && watcher.closed, 15e3);
  assertEquals(told, Array(3).fill([winner.outcome]));
  assertEquals([away.closed.reason, watcher.closed.reason], ["finished", "finished"]);

  const reloaded = the.join({ resume: memoryStore(token) }), late = heard(reloaded, "outcome");
  await reloaded.live();
  assertEquals([late, reloaded.outcome], [[winner.outcome], undefined]);
});

Deno.test("friends stay for the next match, through a cut and a reload", async () => {
  await using the = await scene(evening);
  const resume = memoryStore(), host = await the.seat({ name: "Ann", locals: [{ name: "Bo" }] });
  const cut = await the.seat({ name: "Cy", transport: "websocket" });
  const page = await the.seat({ name: "Di", resume });
  const watcher = the.join({ spectate: true, name: "Ed" });
  await watcher.live();
  const { match } = host, statuses = heard(host, "status");
  host.sendCommand("finish");
  await until("the intermission", () => host.presence.rematch);
  host.proposeSettings({ laps: 7 });
  for (const client of [host, cut, page]) client.wantRematch();
  await until("the vote", () => host.presence.people.filter((it) => it.wantsRematch).length === 4);
  cut.cut(4000);
  page.disconnect();
  await until("the next match", () => host.match !== match);

  const reloaded = the.join({ resume }), told = heard(reloaded, "outcome");
  const all = [host, cut, reloaded, watcher];
  await until("everyone", () => all.every((it) => it.match === host.match && it.presence), 15e3);
  await until("the names", () => `${namesOf(watcher)}` === "Ann,Bo,Cy,Di,Ed");
  await host.live();
  assertEquals(all.map(seatsOf), [[0, 1], [2], [3], [-1]]);
  assertEquals([told.map((it) => it.match), host.world.settings.laps], [[match], 7]);
  assertEquals([statuses, all.map((it) => it.room)], [
    ["catching-up", "live"],
    Array(4).fill("den"),
  ]);
});

Deno.test("one who agrees, misses the changeover and leaves frees the next match's seat", async () => {
  await using the = await scene(evening);
  const host = await the.seat(), leaver = await the.seat(), { match } = host;
  host.sendCommand("finish");
  await until("the intermission", () => host.presence.rematch);
  for (const client of [host, leaver]) client.wantRematch();
  await until("the vote", () => host.presence.people.every((it) => it.wantsRematch));
  leaver.cut(60_000);
  await until("the next match", () => host.match !== match);
  await leaver.leave();
  assertEquals((await the.seat()).seat, 1);
});
