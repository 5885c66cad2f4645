// Admissions as standard JWTs, made and judged by `jose`.
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { generateKeyPair, jwtVerify, SignJWT, UnsecuredJWT } from "jose";
import { encodeText } from "../../engine/state/text.ts";
import { Gate } from "../../net/lobby/gate.ts";
import { signToken } from "../../net/lobby/signed_token.ts";
import { Guide } from "../docs/guide.ts";
import { admit, grant, host, SECRET } from "../host/support.ts";

const NOW = 1_800_000_000, KEY = encodeText(SECRET);

function sign(claims, header = {}, key = KEY) {
  return new SignJWT({ sub: "ann", exp: NOW + 60, ...claims })
    .setProtectedHeader({ alg: "HS256", ...header }).sign(key, { crit: { own: true } });
}

function show(admission, secret = SECRET) {
  const gate = new Gate({ secret, resumeKey: KEY, newPlayerId: String });
  return gate.identify({ game: undefined, admission }, NOW * 1000);
}

Deno.test("the manual's JWT gets a seat", async () => {
  const code = new Guide("security.md").files["jwt.js"].replace(
    "jose",
    import.meta.resolve("jose"),
  );
  const backend = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  await using server = await host({ secret: SECRET });
  await grant(server, { admission: await backend.admit(SECRET, "user-42") });
  const [{ name, players }] = await server.rooms();
  assertEquals([name, players.every(({ id }) => id === "user-42")], ["final", true]);
});

Deno.test("a JWT allows what an admission with the same fields does", async () => {
  const fields = { room: "r", name: "Zoë ?>", data: '{"gun":7}', settings: { rounds: 3 } };
  const others = { iss: "me", aud: ["a"], jti: "1", iat: NOW + 9, nbf: NOW + 4, exp: NOW + 0.5 };
  for (const spectate of [false, true]) {
    const expected = show(admit("ann", { ...fields, spectate, expiresAtMs: NOW * 1000 + 1 }));
    assertEquals(expected.room, "r");
    const ownNames = { sub: undefined, exp: undefined, player: "ann", expiresAtMs: NOW * 1000 + 1 };
    for (const more of [others, ownNames, { player: "not the subject" }]) {
      const token = await sign({ ...fields, spectate, ...more }, { typ: "JWT", kid: "1" });
      for (const sent of [token, `Bearer ${token}`, `${token}\r\n`]) {
        assertEquals(show(sent), expected);
      }
    }
  }
});

Deno.test("a JWT may have padded parts, of any length", () => {
  const pad = (bytes) =>
    Buffer.from(bytes).toString("base64").replaceAll("+", "-").replaceAll("/", "_");
  for (const sub of ["?", "??", "???", "~~~~"]) {
    const signed = `${pad('{"alg": "HS256"}')}.${pad(JSON.stringify({ sub, exp: NOW + 1 }))}`;
    const token = `${signed}.${pad(createHmac("sha256", SECRET).update(signed).digest())}`;
    assertEquals(show(token).party[0].player.id, sub);
  }
});

Deno.test("a JWT is in force when jose says so, and no change to it is believed", async () => {
  const joseTakes = (token) =>
    jwtVerify(token, KEY, { currentDate: new Date(NOW * 1000) }).then(() => true, () => false);
  for (const exp of [0, NOW - 1, NOW, NOW + 1]) {
    for (const nbf of [undefined, NOW - 1, NOW, NOW + 6]) {
      const token = await sign({ exp, nbf });
      assertEquals("party" in show(token), await joseTakes(token), `exp ${exp}, nbf ${nbf}`);
    }
  }
  const token = await sign({});
  for (let at = 0; at < token.length; at++) {
    for (const put of ["", ".", token[at] === "A" ? "B" : "A"].filter((it) => it !== token[at])) {
      assertEquals(show(token.slice(0, at) + put + token.slice(at + 1)).refused, "admission");
    }
  }
});

Deno.test("a refused admission names what is wrong with it", async () => {
  const expiresAtMs = NOW * 1000 + 1, { privateKey } = await generateKeyPair("ES256");
  const wrong = [
    [sign({}, {}, encodeText("some other server's secret")), "not signed with this server's"],
    [new UnsecuredJWT({ sub: "ann", exp: NOW + 60 }).encode(), "alg must be HS256"],
    [sign({}, { alg: "HS512" }), "alg must be HS256"],
    [sign({}, { alg: "ES256" }, privateKey), "alg must be HS256"],
    [sign({}, { crit: ["own"], own: 1 }), "crit"],
    ...["", "tickwire:bot:1", "é".repeat(40)].map((
      sub,
    ) => [sign({ sub }), "sub must"]),
    [sign({ sub: undefined }), "sub is missing"],
    [sign({ sub: 42 }), "sub must be text, in quotes"],
    [sign({ sub: "a".repeat(65) }), "sub must be up to 64 bytes"],
    [sign({ sub: undefined, player: 42 }), "player must be text"],
    ...[undefined, `${NOW + 60}`, expiresAtMs].map((
      exp,
    ) => [sign({ exp }), "exp must be a number"]),
    [sign({ expiresAtMs: 1 }), "expired"],
    [sign({ nbf: NOW + 6 }), "nbf is still to come"],
    [sign({ data: { gun: 7 } }), "data must be text"],
    [sign({ room: "a b" }), "room must be"],
    [signToken(KEY, "admission", { player: 42, expiresAtMs }), "player must be text"],
    [signToken(KEY, "admission", { player: "ann", exp: NOW + 60 }), "expiresAtMs must be"],
  ];
  for (const [token, cause] of wrong) assertStringIncludes(show(await token).message, cause);
});

Deno.test("a secret works as it was saved, and as it was meant", async () => {
  const saved = ["\n", "\r", "\r\n", " "].map((end) => SECRET + end)
    .concat(`"${SECRET}"`, `'${SECRET}'\r`, `\ufeff${SECRET}`);
  for (const secret of saved) {
    for (const backends of [secret, SECRET, `${SECRET}\n`]) {
      assert(show(admit("ann", { expiresAtMs: 2e12 }, backends), secret).party);
      assert(show(await sign({}, {}, encodeText(backends)), secret).party);
    }
  }
  // What is left of a long secret may be short enough to guess.
  assert(show(await sign({}, {}, encodeText("x")), "x".padEnd(16)).refused);
});
