// Who gets a ticket.
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { assert, assertEquals, assertNotEquals, assertRejects, assertThrows } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { encodeText } from "../../engine/state/text.ts";
import { signAdmission } from "../../host.ts";
import { readForward } from "../../net/host/server/forward.ts";
import { Gate } from "../../net/lobby/gate.ts";
import { digest, signToken } from "../../net/lobby/signed_token.ts";
import { until } from "../support/processes.ts";
import puppet from "./puppet.ts";
import { admit, grant, host, http, join, outcome, play, playsOn, Rogue } from "./support.ts";
import { SECRET } from "./support.ts";

const game = rulesOf(puppet).identity;

Deno.test("a server that others could reach does not start without a secret or --open", async () => {
  const exposed = [
    { host: "0.0.0.0" },
    { advertise: "game.example:7777" },
    { advertiseWebsocket: "wss://game.example/ws" },
  ];
  for (const options of exposed) {
    await assertRejects(async () => await (await host(options)).stop(), Error, "TICKWIRE_SECRET");
  }
  await assertRejects(async () => await (await host({ secret: "short" })).stop(), Error, "16");
  await using open = await host({ advertise: "game.example:7777", open: true });
  assertEquals(await outcome(open, {}, { host: "game.example:7777" }), "granted");
  await open.logged("plain-http");
});

Deno.test("a local server refuses what came through a proxy or by another name", async () => {
  await using server = await host();
  assertEquals(await outcome(server), "granted");
  const strangers: Record<string, string>[] = [
    { host: "rebound.example" },
    { host: "127.0.0.1.rebound.example" },
    { "x-forwarded-for": "192.0.2.1" },
    { forwarded: "for=192.0.2.1" },
    { via: "1.1 proxy" },
  ];
  for (const headers of strangers) {
    assertEquals(await outcome(server, {}, headers), "forbidden");
    assertEquals((await http(server, "/rooms", { headers })).status, 401);
  }
});

Deno.test("a secret is enforced on loopback, and with --open too", async () => {
  await using server = await host({ secret: SECRET, open: true });
  const [claims, signature] = admit("ann").split("."), [otherClaims] = admit("bob").split(".");
  const wrong = [
    undefined,
    "",
    claims,
    `${otherClaims}.${signature}`,
    admit("ann", {}, "some other server's secret"),
    admit("ann", { expiresAtMs: Date.now() - 1 }),
    signToken(encodeText(SECRET), "resume", { player: "ann", expiresAtMs: Date.now() + 60_000 }),
  ];
  for (const admission of wrong) {
    assertEquals(await outcome(server, { admission }), "admission");
    assertEquals(await outcome(server, { admission, spectate: true }), "admission");
  }
  assertEquals(await server.rooms(), []);
  assertEquals(await outcome(server, { admission: admit("ann") }), "granted");
});

Deno.test("an admission decides the room, the name, the settings and what step sees", async () => {
  await using server = await host({ secret: SECRET });
  const admission = admit("ann", { room: "final", name: "Ann", data: '{"gun":7}' });
  assertEquals(await outcome(server, { admission, room: "other" }), "admission");
  assertEquals(await outcome(server, { admission, settings: { broken: true } }), "settings");
  using ann = await play(server, { admission, name: "Someone else" });
  await until("the loadout", () => ann.confirmed!.state.loadout === 7);
  const [{ name, players }] = await server.rooms();
  assertEquals([name, players[0].id, players[0].name], ["final", "ann", "Ann"]);
  const watcher = await grant(server, { admission: admit("w", { room: "final", spectate: true }) });
  assertEquals(watcher.ticket.seat, undefined);
});

Deno.test("an admission that could be misread is not signed", () => {
  const wrong = [{ player: "" }, { player: "é".repeat(40) }, { player: "tickwire:bot:1" }];
  for (const fields of [...wrong, { room: "../x" }, { data: "x".repeat(161) }]) {
    assertThrows(() => admit("ann", fields), RangeError, Object.keys(fields)[0]);
  }
  assertThrows(() => signAdmission("short", { player: "ann", expiresAtMs: 1 }), RangeError);
});

Deno.test("a backend can sign an admission from the manual's recipe alone", async () => {
  await using server = await host({ secret: SECRET });
  const fields = { player: "zoë?>", expiresAtMs: Date.now() + 600_000 };
  const claims = Buffer.from(JSON.stringify(fields)).toString("base64url");
  const signature = createHmac("sha256", SECRET).update(`admission.${claims}`).digest("hex");
  assertEquals(await outcome(server, { admission: `${claims}.${signature}` }), "granted");
});

Deno.test("one player holds one seat, in one room or in two", async () => {
  await using server = await host({ secret: SECRET });
  const ann = (room: string) => ({ admission: admit("ann"), room });
  await using first = await Rogue.seated(server, ann("a"));
  await using second = await Rogue.seated(server, ann("a"));
  assertEquals(second.grant.ticket.seat, first.grant.ticket.seat);
  assertEquals((await first.repeatUntil("close")).reason, "replaced");
  await using _third = await Rogue.seated(server, ann("b"));
  assertEquals((await second.repeatUntil("close")).detail, "You joined another room.");
  await until("one room", async () => (await server.rooms()).map((it) => it.name).join() === "b");
});

Deno.test("a wrong resume token harms nothing, and then the right one works", async () => {
  await using server = await host();
  await using elsewhere = await host();
  let resume = "";
  await grant(server);
  using ann = await play(server, { resume: { load: () => undefined, save: (it) => resume = it! } });
  const altered = resume.slice(0, -1) + (resume.endsWith("0") ? "1" : "0");
  for (const wrong of [altered, "nonsense", (await grant(elsewhere)).resume]) {
    assertEquals(await outcome(server, { resume: wrong }), "resume");
  }
  await playsOn(ann);
  const [back, again] = [await grant(server, { resume }), await grant(server, { resume })];
  assertEquals([back.ticket.seat, back.ticket.seatKept], [1, true]);
  const keys = [back, again].flatMap((
    { ticket },
  ) => [`${ticket.clientKey}`, `${ticket.serverKey}`]);
  assertEquals(new Set(keys).size, 4);
});

Deno.test("a resume token lasts a day", () => {
  const gate = new Gate({ secret: undefined, resumeKey: new Uint8Array(32), newPlayerId: String });
  const resume = gate.resumeToken({ party: [], room: "r", match: "m" }, 0);
  assert(!("refused" in gate.identify({ game, resume }, 86_399_999)));
  assert("refused" in gate.identify({ game, resume }, 86_400_000));
});

Deno.test("an unused ticket expires, and its token opens no later match of that name", async () => {
  await using server = await host({ ticketSeconds: 1 });
  await using late = new Rogue(await grant(server, { room: "r" }));
  await until("the ticket to expire", async () => !(await server.metrics()).tickwire_sessions);
  await until("its room to close", async () => (await server.rooms()).length === 0);
  await until("its datagram to be dropped", async () => {
    await late.send(late.encrypt());
    return (await server.metrics())['tickwire_datagrams_dropped_total{reason="session"}'];
  });
  assertEquals(late.heard, []);
  assertNotEquals((await grant(server, { room: "r" })).ticket.match, late.grant.ticket.match);
  assertEquals(await outcome(server, { resume: late.grant.resume }), "ended");
});

Deno.test("no key, token or secret reaches the log, /rooms or /metrics", async () => {
  await using server = await host({ secret: SECRET });
  const admission = admit("ann"), forged = admit("bob", {}, "some other server's secret");
  await using ann = await Rogue.seated(server, { admission });
  const { resume, ticket } = ann.grant;
  await join(server, { admission: forged });
  await join(server, { resume: `${resume}x` });
  await server.logged("joined");
  const shown = JSON.stringify([server.log, await server.rooms(), await server.metrics()]);
  const keys = [ticket.clientKey, ticket.serverKey].flatMap((it) => [it.toHex(), `"31":${it[31]}`]);
  for (const secret of [SECRET, ...keys, ...`${admission}.${forged}.${resume}`.split(".")]) {
    assert(!shown.includes(secret), secret);
  }
});

Deno.test("/rooms and /metrics need a token, except on a plainly local server", async () => {
  const metricsToken = "a token for the metrics";
  for (const options of [{ secret: SECRET }, { open: true, advertise: "game.example:7777" }]) {
    await using server = await host({ ...options, metricsToken });
    for (const path of ["/rooms", "/metrics"]) {
      const status = async (authorization: string) =>
        (await http(server, path, { headers: { authorization } })).status;
      const shown = ["", "Bearer undefined", `Bearer ${metricsToken}`];
      assertEquals(await Promise.all(shown.map(status)), [401, 401, 200]);
    }
    assertEquals((await http(server, "/healthz")).status, 200);
  }
});

Deno.test("a page from another origin joins only if the operator allows it", async () => {
  await using server = await host({ allowOrigins: ["https://friend.example"] });
  const upgrade = { connection: "upgrade", upgrade: "websocket" };
  for (const origin of ["https://other.example", "null", "http://127.0.0.1:1"]) {
    assertEquals(await outcome(server, {}, { origin }), "forbidden");
    assertEquals((await http(server, "/ws", { headers: { origin, ...upgrade } })).status, 403);
    const preflight = await http(server, "/join", { method: "OPTIONS", headers: { origin } });
    assertEquals(preflight.headers["access-control-allow-origin"], undefined);
  }
  for (const origin of ["https://friend.example", server.url]) {
    assertEquals(await outcome(server, {}, { origin }), "granted");
    const preflight = await http(server, "/join", { method: "OPTIONS", headers: { origin } });
    assertEquals(preflight.headers["access-control-allow-origin"], origin);
  }
});

Deno.test("a forwarded address is believed only with --trust-proxy, and only the last", async () => {
  const from = (address: string) => ({ "x-forwarded-for": address });
  await using wary = await host({ open: true, maxJoinsPerMinute: 1 });
  assertEquals(await outcome(wary, {}, from("192.0.2.1")), "granted");
  assertEquals(await outcome(wary, {}, from("192.0.2.2")), "rate");
  await using server = await host({ open: true, maxJoinsPerMinute: 1, trustProxy: true });
  assertEquals(await outcome(server, {}, from("192.0.2.1")), "granted");
  assertEquals(await outcome(server, {}, from("192.0.2.2")), "granted");
  assertEquals(await outcome(server, {}, from("192.0.2.3, 192.0.2.1")), "rate");
  // One subscriber has a whole /64 to choose from.
  assertEquals(await outcome(server, {}, from("2001:db8::1")), "granted");
  assertEquals(await outcome(server, {}, from("2001:db8::2")), "rate");
  const claim = { ...from("192.0.2.1"), "x-tickwire-forward": admit("ann") };
  assertEquals(await outcome(server, {}, claim), "rate");
});

Deno.test("a peer's word that it forwards a join holds for that join alone", () => {
  const claims = { body: digest("one join"), expiresAtMs: Date.now() + 600_000 };
  const proof = signToken(encodeText(SECRET), "forward", claims);
  assert(readForward(proof, "one join", SECRET));
  assert(!readForward(proof, "another join", SECRET));
  assert(!readForward(proof, "one join", "some other fleet's secret"));
});

Deno.test("a client of another game, version or protocol is told what to do", async () => {
  await using server = await host();
  const wrong: [object, string, string][] = [
    [{ game: { ...game, name: "chess" } }, "game", "same --game"],
    [{ game: { ...game, version: 1 } }, "game", "Update the client"],
    [{ game: { ...game, version: 3 } }, "game", "Update the server"],
    [{ game: { ...game, checksum: 1 } }, "game", "Update the client"],
    [{ protocol: 0 }, "protocol", "Update the client"],
    [{ room: "../up" }, "malformed", "room must be"],
    [{ settings: { speed: 3 } }, "settings", "speed"],
  ];
  for (const [asked, code, remedy] of wrong) {
    const reply = await join(server, asked);
    assert("refused" in reply && reply.message.includes(remedy), JSON.stringify(reply));
    assertEquals([reply.refused, reply.retry], [code, false]);
  }
  assertEquals((await http(server, "/join", { method: "POST", body: "{" })).status, 400);
  assertEquals((await http(server, "/join")).status, 405);
});
