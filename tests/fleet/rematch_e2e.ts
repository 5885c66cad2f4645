// Friends who play again and leave, on real servers: a fleet with workers, and the one of `dev`.
import { assertEquals } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { connect } from "../../net/connect/connect.ts";
import { openUdp } from "../../net/host/udp_transport.ts";
import { admit, grant, host, http, join, SECRET } from "../host/support.ts";
import { freePort, Process, ROOT, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import league from "./league.ts";
import { Redis, untilAcquainted } from "./redis.ts";

const LEAGUE = new URL("league.ts", import.meta.url), game = rulesOf(league).identity;

/** Two friends, of whom one has brought a third, play a match and start another. */
async function playTwice(stack: AsyncDisposableStack, urls: string[], admit = (..._) => undefined) {
  const friends = [{ locals: [{}], team: "blue" }, {}].map((options, i) => {
    const admission = admit(`p${i}`, { guests: 1 }), server = urls[i % urls.length];
    const client = connect(league, {
      server,
      room: "den",
      transport: openUdp,
      admission,
      ...options,
    });
    stack.defer(() => client.leave());
    return client;
  });
  const areIn = () =>
    friends.every((it) => it.status === "live" && [...it.confirmed.players].length === 3);
  await until("everyone", areIn);
  const [{ match }] = friends,
    seats = () => friends.map((it) => it.players.map(({ seat }) => seat));
  const before = seats();
  friends[0].sendCommand("finish");
  await until("the intermission", () => friends.every(({ presence }) => presence?.rematch));
  const { outcome } = friends[0];
  for (const it of friends) it.wantRematch();
  await until("the rematch", () => friends.every((it) => it.match !== match) && areIn());
  assertEquals(seats(), before);
  return { friends, outcome };
}

testWith(
  "redis-server",
  "any server of a fleet leads on to a rematch, and takes a goodbye",
  async () => {
    await using stack = new AsyncDisposableStack();
    const redis = stack.use(await Redis.start());
    const options = { game: LEAGUE, secret: SECRET, redis: redis.url, leaseSeconds: 2, workers: 2 };
    const servers = [stack.use(await host(options)), stack.use(await host(options))];
    await untilAcquainted(servers);
    const away = await grant(servers[0], { game, room: "den", admission: admit("away") });
    const { friends, outcome } = await playTwice(stack, servers.map(({ url }) => url), admit);
    const seated = async () => {
      const all = await Promise.all(servers.map((it) => it.metrics()));
      return all.reduce((sum, it) => sum + it.tickwire_players, 0);
    };
    for (const server of servers) {
      const back = await grant(server, { game, resume: away.resume, presence: true });
      assertEquals([back.ticket.match, back.outcome, await seated()], [
        friends[0].match,
        outcome,
        4,
      ]);
      await http(server, "/leave", {
        method: "POST",
        body: JSON.stringify({ resume: back.resume }),
      });
      assertEquals(await seated(), 3);
    }
    for (const server of servers) {
      const ended = await until("the end", async () => {
        const reply = await join(server, { game, resume: away.resume });
        return reply.refused === "ended" && reply;
      });
      assertEquals(ended.outcome, outcome);
    }
  },
);

Deno.test("a room goes on to its rematch under dev", async () => {
  await using stack = new AsyncDisposableStack();
  const { path } = stack.use(scratchFolder()), port = freePort();
  Deno.writeTextFileSync(`${path}/game.ts`, `export { default } from "${LEAGUE}";`);
  const command = [
    "run",
    "-A",
    "--unstable-net",
    "--config",
    `${ROOT}deno.json`,
    `${ROOT}cli/dev/main.ts`,
  ];
  const dev = stack.use(
    new Process(Deno.execPath(), [...command, "--game", "game.ts", "--port", `${port}`], {
      cwd: path,
    }),
  );
  await dev.printed(/Serving tally/);
  await playTwice(stack, [`http://127.0.0.1:${port}`]);
});
