// The guide's nginx, in front of one server and of a fleet, with Chromium playing through it.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import { connect } from "../../mod.ts";
import { openWebSocket } from "../../net/connect/websocket.ts";
import { encodeJoinRequest } from "../../net/protocol/join.ts";
import { live, serverHas } from "../browser/support.ts";
import { Redis } from "../fleet/redis.ts";
import { admit, http, SECRET } from "../host/support.ts";
import { launchChromium } from "../support/chromium.ts";
import { freePort, Process, spawnServer, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { issue, printed, testWithAll, variables } from "./support.ts";

const NO_WEBTRANSPORT = "delete globalThis.WebTransport;";
const DRAW_LESS = "requestAnimationFrame = (f) => setTimeout(() => f(performance.now()), 50);";

/** nginx with `site` where Debian's own nginx.conf would include it, and a browser that trusts it. */
async function frontDoor(stack, { nginx, chromium }, folder, port, site) {
  const certificate = await issue(folder, 1);
  certificate.link();
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((name) => `${name}_temp_path ${folder}/${name};`).join(" ");
  const main = `daemon off; master_process off; pid ${folder}/pid; error_log stderr; events {}`;
  Deno.writeTextFileSync(
    `${folder}/nginx.conf`,
    `${main} http { access_log off; ${paths} ${site} }`,
  );
  const process = stack.use(new Process(nginx, ["-e", "stderr", "-c", `${folder}/nginx.conf`]));
  const client = stack.use(Deno.createHttpClient({ caCerts: [certificate.pem] }));
  const url = `https://127.0.0.1:${port}`;
  await until("nginx", async () => {
    return process.code !== undefined ||
      await (await fetch(`${url}/readyz`, { client })).text() === "ok\n";
  });
  assertEquals(process.code, undefined, process.stderr);
  const browser = stack.use(await launchChromium(chromium, [certificate.trust]));
  return {
    url,
    client,
    async join(asked, headers = {}) {
      const body = encodeJoinRequest({ game: rulesOf(arena).identity, ...asked });
      return await (await fetch(`${url}/join`, { method: "POST", body, headers, client })).json();
    },
    async open(query, before = "") {
      const tab = await browser.open(`${url}/${query}`, { before: DRAW_LESS + before });
      await live(tab);
      return tab;
    },
  };
}

function siteOf(folder, port, serverPort) {
  return printed("tickwire.conf", {
    "/etc/letsencrypt/live/play.example.com": `${folder}/live`,
    "play.example.com": "127.0.0.1",
    ":7777 ": `:${serverPort} `,
    // The machine may have no IPv6.
    "listen [::]:443": `listen unix:${folder}/443`,
    "listen [::]:80": `listen unix:${folder}/80`,
    "listen 443": `listen 127.0.0.1:${port}`,
    "listen 80": `listen 127.0.0.1:${port + 1}`,
  });
}

/** Waits until a key that is pressed in the tab has been to the server and back. Gives the seat. */
async function steers(tab) {
  await live(tab);
  await tab.keyboard.down("d");
  await serverHas(tab, "moveX", 1);
  await tab.keyboard.up("d");
  await serverHas(tab, "moveX", 0);
  return await tab.evaluate(() => {
    const { confirmed, seat, room } = tickwire.connection;
    return [room, seat, confirmed.players.at(seat).id];
  });
}

const transportOf = (tab) => tab.evaluate(() => tickwire.connection.transport);

testWithAll(
  ["nginx", "chromium", "openssl"],
  "one server behind nginx",
  async (t, nginx, chromium) => {
    await using stack = new AsyncDisposableStack();
    const folder = stack.use(scratchFolder()).path, [port, own] = [freePort(), freePort()];
    const entrance = { "https://play.example.com": `https://127.0.0.1:${port}` };
    const env = variables(["tickwire.env", "nginx.env"], folder, own, entrance);
    const start = async () => stack.use(await spawnServer(["--port", own], { env }));
    const server = await start();
    const door = await frontDoor(
      stack,
      { nginx, chromium },
      folder,
      port,
      siteOf(folder, port, own),
    );

    await t.step("WebSocket goes through it, and outlasts a restart of the server", async () => {
      const tab = await door.open("?room=tcp", NO_WEBTRANSPORT), seat = await steers(tab);
      assertEquals([await transportOf(tab), tab.problems], ["WebSocket", []]);
      const { webSocket } = await door.join({}, { "x-forwarded-host": "elsewhere.example" });
      assertEquals(webSocket, `wss://127.0.0.1:${port}/ws`);
      await door.join({ resume: "wrong" }, { "x-forwarded-for": "192.0.2.1" });
      assertEquals((await server.logged("refused")).address, "127.0.0.1");
      assertEquals(await server.stop(), 0);
      await (await start()).logged("restored");
      assertEquals(await steers(tab), seat);
      await tab.close();
    });

    await t.step("WebTransport passes it by", async () => {
      // On a machine so busy that a handshake takes over a second, WebSocket rightly wins.
      await until("WebTransport", async () => {
        const tab = await door.open("");
        await steers(tab);
        return await transportOf(tab).finally(() => tab.close()) === "WebTransport";
      }, 120_000);
    });

    await t.step("plain HTTP is sent to HTTPS, and strangers see no metrics", async () => {
      const { headers } = await http({ url: `http://127.0.0.1:${port + 1}` }, "/?room=a");
      assertEquals(headers.location, "https://127.0.0.1/?room=a");
      assertStringIncludes(await (await fetch(`${door.url}/metrics`, door)).text(), "bearer token");
    });
  },
);

const FOR_A_FLEET = ["nginx", "chromium", "openssl", "redis-server"];

testWithAll(FOR_A_FLEET, "a fleet behind nginx", async (t, nginx, chromium) => {
  await using stack = new AsyncDisposableStack();
  const folder = stack.use(scratchFolder()).path, redis = stack.use(await Redis.start());
  const port = freePort(), ports = [freePort(), freePort()], servers = [];
  const names = {
    "https://play.example.com": `https://127.0.0.1:${port}`,
    "redis://:PASSWORD@10.0.0.2:6379": redis.url,
    "=SECRET": `=${SECRET}`,
  };
  async function start(own) {
    const env = variables(["tickwire.env", "nginx.env", "fleet.env"], folder, own, names);
    return stack.use(await spawnServer(["--port", own], { env }));
  }
  for (const own of ports) servers.push(await start(own));
  const upstream = printed("fleet.conf", {
    "10.0.0.11:7777": `127.0.0.1:${ports[0]}`,
    "10.0.0.12:7777": `127.0.0.1:${ports[1]}`,
  });
  const site = siteOf(folder, port, 0).replace(/^upstream[^}]*}/, upstream)
    .replace("location / {", (it) => printed("hang.conf", {}) + it);
  const door = await frontDoor(stack, { nginx, chromium }, folder, port, site);
  const admission = (player) => admit(player, { room: "den" });
  const tab = await door.open(`#admission=${admission("ann")}`, NO_WEBTRANSPORT);
  const seat = await steers(tab), rooms = await Promise.all(servers.map((it) => it.rooms()));
  const [owner, other] = rooms[0].length > 0 ? servers : servers.toReversed();

  await t.step(
    "a ticket from either server leads by wss, through either, to the room's",
    async () => {
      assertEquals([await transportOf(tab), tab.problems], ["WebSocket", []]);
      const tickets = [await door.join({ admission: admission("bob") })];
      tickets.push(await door.join({ admission: admission("bob") }));
      const tunnels = () =>
        Promise.all([owner, other].map(async (it) => (await it.metrics()).tickwire_tunnels));
      /** The tunnels that each server has while `server` has a WebSocket with this query. */
      async function tunnelsWith(server, query) {
        const socket = new WebSocket(`ws://${server.address}/ws${query}`);
        await new Promise((resolve) => socket.onopen = socket.onerror = resolve);
        const counts = await tunnels();
        socket.close();
        await until("the tunnel to close", async () => `${await tunnels()}` === "1,0");
        return counts;
      }
      for (const { webSocket } of tickets) {
        assertMatch(webSocket, new RegExp(`^wss://127.0.0.1:${port}/ws\\?`));
        const { search } = new URL(webSocket);
        for (const server of servers) assertEquals(await tunnelsWith(server, search), [2, 0]);
        const forged = search.replace(/.$/, (last) => last === "0" ? "1" : "0");
        assertEquals(await tunnelsWith(other, forged), [1, 1]);
      }
    },
  );

  await t.step("a client plays through the relay", async () => {
    const client = connect(arena, {
      server: other.url,
      admission: admission("cy"),
      transport(grant, ...rest) {
        const webSocket = `ws://${other.address}/ws${new URL(grant.webSocket).search}`;
        return openWebSocket({ ...grant, webSocket }, ...rest);
      },
    });
    await until("its frames", () => client.status === "live").finally(() => client.leave());
  });

  await t.step("the player keeps the seat when the room's server stops", async () => {
    assertEquals(await owner.stop(), 0);
    await other.logged("restored");
    assertEquals(await steers(tab), seat);
    assert((await other.rooms()).some(({ name }) => name === "den"));
  });

  const back = await start(ports[servers.indexOf(owner)]);

  await t.step("nginx shuns a server that hangs, and the player keeps the seat", async () => {
    other.signal("SIGSTOP");
    try {
      // Each is given up as a client would, which nginx does not hold against a server.
      const isAnswered = () =>
        fetch(`${door.url}/ws`, { client: door.client, signal: AbortSignal.timeout(2900) })
          .then((it) => it.text()).then(() => true, () => false);
      let inARow = 0;
      await until("four answers in a row", async () => {
        const startMs = performance.now();
        inARow = await isAnswered() && performance.now() - startMs < 2000 ? inARow + 1 : 0;
        return inARow === 4;
      });
      await back.logged("restored");
      assertEquals(await steers(tab), seat);
    } finally {
      await other.stop("SIGKILL");
    }
  });

  await t.step("a server that has just restarted is used, though all have failed", async () => {
    await tab.close();
    await back.stop("SIGKILL");
    const health = async () => await (await fetch(`${door.url}/healthz`, door)).text();
    let isUp = false;
    await Promise.all([
      start(ports[0]).then(() => isUp = true),
      until("it to start", async () => await health() && isUp),
    ]);
    assertEquals(await health(), "ok\n");
  });
});
