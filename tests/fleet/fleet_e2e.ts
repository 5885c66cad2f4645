// One fleet of real processes, and one match that lives through everything that can befall it.
import { assert, assertEquals, assertGreater, assertLess, assertMatch } from "@std/assert";
import { fileURLToPath } from "node:url";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Game } from "../../mod.ts";
import type { JoinRequest } from "../../net/protocol/join.ts";
import { admit, grant, join, SECRET } from "../host/support.ts";
import tally from "../record/games/tally.ts";
import patched from "../record/games/tally_patched.ts";
import { play, replayPaths, returnAfter, TALLY, verified } from "../record/support.ts";
import { type ServerProcess, spawnServer, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { testWith } from "../support/programs.ts";
import { Redis, untilAcquainted } from "./redis.ts";

const PATCHED = new URL("tally_patched.ts", TALLY);

/** A load balancer that knows nothing of rooms: it tries each server in turn. */
function startProxy(servers: Set<ServerProcess>) {
  let turn = 0;
  const proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { url } = [...servers][turn++ % servers.size], { method } = request;
    const headers = { "x-forwarded-for": "192.0.2.1" }, signal = AbortSignal.timeout(5000);
    const body = method === "POST" ? await request.text() : undefined;
    try {
      const answer = await fetch(url + new URL(request.url).pathname, {
        ...{ method, headers, body, signal },
      });
      return new Response(await answer.text(), { status: answer.status });
    } catch {
      return new Response("Bad gateway", { status: 502 });
    }
  });
  return Object.assign(proxy, { url: `http://127.0.0.1:${proxy.addr.port}` });
}

function asking(player: string, room?: string, game: Game = tally): Partial<JoinRequest> {
  return { game: rulesOf(game).identity, admission: admit(player), room };
}

testWith("redis-server", "a fleet keeps a match through every failure", async (test) => {
  await using stack = new AsyncDisposableStack();
  const redis = stack.use(await Redis.start());
  const servers = new Set<ServerProcess>(), folders: string[] = [];
  const proxy = stack.use(startProxy(servers));

  async function start(game = TALLY): Promise<ServerProcess> {
    folders.push(stack.use(scratchFolder()).path);
    const server = await spawnServer([
      ...["--game", fileURLToPath(game), "--redis", redis.url, "--data", folders.at(-1)!],
      ...["--lease-seconds", 2, "--ticket-seconds", 2, "--max-load-percent", 100],
      ...["--webtransport", "off", "--trust-proxy"],
    ], { env: { TICKWIRE_SECRET: SECRET } });
    servers.add(stack.use(server));
    return server;
  }

  async function hostsOf(room: string): Promise<ServerProcess[]> {
    const all = [...servers], rooms = await Promise.all(all.map((server) => server.rooms()));
    return all.filter((_, i) => rooms[i].some(({ name }) => name === room));
  }

  /** Takes the one server that has the match from behind the proxy, and gives it. */
  async function takeOwner(): Promise<ServerProcess> {
    const owners = await hostsOf("final");
    assertEquals(owners.length, 1);
    servers.delete(owners[0]);
    return owners[0];
  }

  const granted = (request: Partial<JoinRequest>) => until("a grant", () => grant(proxy, request));
  const restoredTick = () =>
    until("the log of a restore", () => {
      return [...servers].flatMap(({ log }) => log)
        .find(({ event, epoch }) => event === "restored" && epoch === left.epoch())?.tick as number;
    });

  // All are waited for even if one fails, or the others would outlive the test.
  const starts = [start(), start(), start()];
  await Promise.allSettled(starts);
  await Promise.all(starts);
  await untilAcquainted([...servers]);
  // One knows the proxy. The other knows one server, and must learn of the rest.
  const left = stack.use(await play(proxy, { room: "final", admission: admit("left") }));
  const [firstOwner] = await hostsOf("final");
  const right = stack.use(await play(firstOwner, { room: "final", admission: admit("right") }));
  const players = [left, right];
  await Promise.all([left.scores(2), right.scores(5)]);

  await test.step("joins that race through three servers get one room", async () => {
    for (const room of ["a", "b", "c", "d", "e", "f"]) {
      const grants = await Promise.all([0, 1, 2].map((i) => granted(asking(room + i, room))));
      assertEquals(new Set(grants.map(({ ticket, udp }) => `${ticket.match} ${udp.port}`)).size, 1);
      assertEquals(grants.map(({ ticket }) => ticket.seat).sort(), [0, 1, 2]);
    }
    for (const server of servers) await server.logged("opened");
  });

  await test.step("the rooms of a paused owner move, and it lets them go when it wakes", async () => {
    const owner = await takeOwner();
    await returnAfter(players, () => Promise.resolve(owner.signal("SIGSTOP")));
    owner.signal("SIGCONT");
    await owner.until("fenced", () => {
      return owner.log.some(({ event, room }) => event === "fenced" && room === "final");
    });
    servers.add(owner);
    await until("one owner", async () => (await hostsOf("final")).length === 1);
    await left.scores();
  });

  await test.step("play goes on without Redis, and joins are refused until it is back", async () => {
    const epoch = left.epoch();
    await redis.kill();
    for (const server of servers) {
      const reply = await join(server, asking("late", "new"));
      assert("refused" in reply && reply.retry);
      assertMatch(reply.message, /cannot use its Redis/);
    }
    await right.scores();
    await redis.start();
    await granted(asking("late", "new"));
    const { ticket } = await granted({ ...asking("watcher", "final"), spectate: true });
    assertEquals([ticket.epoch, left.epoch()], [epoch, epoch]);
  });

  await test.step("the rooms of a killed owner come back from what the new Redis was given", async () => {
    const owner = await takeOwner();
    let lastTick = 0;
    await returnAfter(players, () => (lastTick = left.confirmed!.tick, owner.stop("SIGKILL")));
    // The promise is 30 ticks, which bench/crash.ts holds it to on a machine that is not busy.
    assertLess(lastTick - await restoredTick(), 120);
    await left.scores();
  });

  await test.step("a server that is stopped hands its rooms over with no tick lost", async () => {
    const owner = await takeOwner();
    await returnAfter(players, () => Promise.resolve(owner.signal("SIGTERM")));
    assertEquals(await owner.exited, 0);
    const closed = owner.log.findLast(({ event, room }) => event === "closed" && room === "final")!;
    assertEquals(await restoredTick(), closed.tick);
  });

  await test.step("with changed rules the old server finishes its match, and opens no other", async () => {
    const [old] = servers, epoch = left.epoch(), upgraded = await start(PATCHED);
    await untilAcquainted([...servers]);
    old.signal("SIGTERM");
    await old.logged("draining");
    for (const server of [old, upgraded]) {
      const { udp } = await until("a room", () => grant(server, asking("early", "next", patched)));
      assertEquals(udp.port, upgraded.port);
      await until("the advice to update", async () => {
        const reply = await join(server, asking("outdated", "another"));
        return "refused" in reply && !reply.retry && /Update the client/.test(reply.message);
      });
    }
    const watching = await grant(upgraded, { ...asking("watcher", "final"), spectate: true });
    assertEquals([watching.udp.port, watching.ticket.epoch], [old.port, epoch]);
    await right.scores();
    right.sendCommand("finish");
    assertEquals(await old.exited, 0);
    assertEquals(players.map(({ closed }) => closed?.reason), ["finished", "finished"]);
  });

  await test.step("the match left one whole replay", () => {
    const paths = replayPaths(...folders).filter((path) => path.includes(matchOf(firstOwner)));
    // The server that was killed has not been started again, to set its part aside.
    const whole = paths.map((path) => verified(path)).filter(({ cutShort }) => !cutShort);
    assertEquals([paths.length, whole.length], [2, 1]);
    assertEquals(whole[0].result, { scores: [4, 7] });
    assertGreater(whole[0].lastTick, right.confirmed!.tick - 1);
  });
});

function matchOf({ log }: ServerProcess): string {
  return log.find(({ event, room }) => event === "opened" && room === "final")!.match as string;
}
