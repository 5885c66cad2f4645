// Files and variables, as people really save them.
import { Buffer } from "node:buffer";
import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { parseCall } from "../../cli/command/mod.ts";
import { SERVER_FLAGS } from "../../cli/server/flags.ts";
import { selfSign } from "../../net/host/server/certificate.ts";
import { checkKeyPair } from "../../net/host/server/pem.ts";
import { OperatorCertificate } from "../../net/host/server/tls.ts";
import { readTextFile } from "../../net/host/text_file.ts";
import { host, http, SECRET } from "../host/support.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { issue } from "./support.ts";

const [own, issuer] = [await selfSign(Date.now()), await selfSign(Date.now())];
const pair = { cert: `${own.cert}\n${issuer.cert}\n`, key: `${own.key}\n` };

Deno.test("PEM reads the same however it was saved", () => {
  const savings = [
    (text) => `\ufeff${text}\n\n \n`,
    (text) => text.trim(),
    ...["\r\n", "\r", "\n\n", " \n\t", " ", "\\n"].map((end) => (text) =>
      text.replaceAll("\n", end)
    ),
    (text) => text.replaceAll("-----BEGIN", "Bag Attributes\n  friendlyName: é\n-----BEGIN"),
    () => `${own.key}${issuer.cert}${own.cert}`,
  ];
  for (const save of savings) {
    const { cert, key } = checkKeyPair({ cert: save(pair.cert), key: save(pair.key) });
    assertEquals({ cert, key }, pair, String(save));
  }
});

Deno.test("a pair that cannot serve is refused with the cause", () => {
  const wrong = [
    [{ cert: pair.key, key: pair.cert }, "there is no certificate"],
    [{ key: "" }, "there is no private key"],
    [{ cert: issuer.cert }, "not that certificate's"],
    [{ cert: pair.cert.slice(0, -60) }, "a certificate is cut short"],
    [{ cert: pair.cert.replace(/\n.{64}/, "") }, "a certificate is damaged"],
    [{ key: pair.key.replaceAll("PRIVATE", "ENCRYPTED PRIVATE") }, "passphrase"],
  ];
  for (const [change, cause] of wrong) {
    assertThrows(() => checkKeyPair({ ...pair, ...change }), Error, cause);
  }
});

testWith("openssl", "a pair that is too weak for TLS is refused by the check", async () => {
  using folder = scratchFolder();
  const { pem: cert, key } = await issue(folder.path, 1, "rsa:1024");
  assertThrows(() => checkKeyPair({ cert, key: Deno.readTextFileSync(key) }), Error, "too weak");
});

Deno.test("a variable may hold the PEM itself, and no error shows a key", async () => {
  const load = (KEY) => {
    const { cert, key } = flagsOf({ CERT: pair.cert, KEY });
    return OperatorCertificate.load({ tlsFiles: { cert, key } }, () => {});
  };
  for (const key of [pair.key, pair.key.replaceAll("\n", "\\n"), `"${pair.key}"`]) {
    assertEquals((await load(key)).pair.key, pair.key);
  }
  assertEquals(parseCall({ flags: SERVER_FLAGS }, ["--key", pair.key]).flags.key, pair.key);
  const lines = pair.key.trim().split("\n");
  const wrong = [pair.key.slice(0, -40), btoa(pair.key), lines.slice(1, -1).join("\n")];
  for (const fail of [...wrong.map((it) => () => load(it)), () => readTextFile("--a", pair.key)]) {
    const { message } = await assertRejects(fail);
    assert(!/[\w+/]{30}/.test(message), message);
  }
});

Deno.test("a file reads the same in each encoding that has a mark", async () => {
  using folder = scratchFolder();
  const file = `${folder.path}/file`, marked = (encoding) => Buffer.from("\ufeffzoë", encoding);
  await assertRejects(() => readTextFile("--key", file), Error, "there is no such file");
  for (const bytes of [marked("utf8"), marked("utf16le"), marked("utf16le").swap16()]) {
    await Deno.writeFile(file, bytes);
    assertEquals(await readTextFile("--key", file), "zoë");
  }
});

function flagsOf(variables) {
  const spec = { flags: SERVER_FLAGS, environment: true };
  return parseCall(spec, [], (name) => variables[name.replace("TICKWIRE_", "")]).flags;
}

Deno.test("a variable reads the same with quotes, a mark or a line's end", () => {
  const clean = { PORT: "80", OPEN: "true", DATA: "my data", LOG: "json", SETTING: "a=1,b=2" };
  for (const form of ["_\r", "_\n", '"_"', "'_'\r\n", "\ufeff_", ' " _ " ']) {
    const saved = Object.entries(clean).map(([name, value]) => [name, form.replace("_", value)]);
    assertEquals(flagsOf(Object.fromEntries(saved)), flagsOf(clean), form);
  }
  for (const SETTING of ['"a=1","b=2"', "a=1\nb=2\n"]) {
    assertEquals(flagsOf({ ...clean, SETTING }), flagsOf(clean));
  }
});

Deno.test("an empty variable is not set, and nor is a service's link", () => {
  for (const empty of ["", "\r", '""']) {
    assertEquals(flagsOf(new Proxy({}, { get: () => empty })), flagsOf({}));
  }
  for (const PORT of ["tcp://10.96.0.7:7777", "udp://[fd00::7]:7777"]) {
    assertEquals(flagsOf({ PORT, SERVICE_PORT: "1", PORT_7777_TCP: PORT }), flagsOf({}));
  }
  assertThrows(() => flagsOf({ REDUNDANCY: "tcp://10.96.0.7:7777" }), Error, "must be");
});

Deno.test("a token for the metrics works with or without its quotes", async () => {
  const metricsToken = "a token for the metrics";
  await using server = await host({ secret: `"${SECRET}"\r`, metricsToken });
  const status = async (token) =>
    (await http(server, "/rooms", { headers: { authorization: `Bearer ${token}` } })).status;
  const shown = [SECRET, `"${SECRET}"`, `"${metricsToken}"`, '""'];
  assertEquals(await Promise.all(shown.map(status)), [200, 200, 200, 401]);
});
