// The machine of docs/deploy.md, in a folder: its files as printed, but for names, ports and paths.
import { assertEquals } from "@std/assert";
import { createHash, X509Certificate } from "node:crypto";
import { dirname } from "node:path";
import { Guide } from "../docs/guide.ts";
import { Process, ROOT } from "../support/processes.ts";
import { findProgram, testWith } from "../support/programs.ts";

export const guide = new Guide("deploy.md");

/** A test that needs all of `programs`, and is given their paths. */
export function testWithAll(programs: string[], name: string, body): void {
  const paths = programs.map((program) => findProgram(program));
  const missing = programs[paths.indexOf(undefined)];
  testWith(missing ?? programs[0], name, (context) => body(context, ...paths));
}

/** One of the guide's files, with each key of `changes` replaced, in their order. */
export function printed(name: string, changes: Record<string, string | number>): string {
  return Object.entries(changes)
    .reduce((text, [from, to]) => text.replaceAll(from, `${to}`), guide.files[name]);
}

/** The variables of some of the guide's env files, for a server on `port` with its files in `folder`. */
export function variables(names: string[], folder: string, port: number, more = {}) {
  const changes = {
    ...more,
    "/srv/game/game.ts": `${ROOT}games/arena/mod.ts`,
    "/var/lib/tickwire": `${folder}/${port}`,
    "/etc/letsencrypt/live/play.example.com": `${folder}/live`,
    ...{ "0.0.0.0": "127.0.0.1", "10.0.0.11": "127.0.0.1" },
    ...{ "play.example.com": "127.0.0.1", "a.example.com": "127.0.0.1" },
    ...{ ":7777\n": `:${port}\n`, "=7777\n": `=${port}\n` },
    ...{ ":443\n": `:${port}\n`, "=443\n": `=${port}\n` },
  };
  const lines = names.flatMap((name) => printed(name, changes).trim().split("\n"));
  // A busy machine would count as the server's load.
  return Object.fromEntries([...lines, "TICKWIRE_MAX_LOAD_PERCENT=100"].map((it) => it.split("=")));
}

/** A certificate for 127.0.0.1, which `link` puts in place as certbot does. */
export async function issue(folder: string, serial: number, algorithm = "ec") {
  const [cert, key] = ["fullchain", "privkey"].map((it) => `${folder}/archive/${it}${serial}.pem`);
  for (const path of [dirname(cert), `${folder}/live`]) Deno.mkdirSync(path, { recursive: true });
  const request = `req -x509 -nodes -days 9 -subj /CN=${serial} -newkey ${algorithm} ` +
    (algorithm === "ec" ? "-pkeyopt ec_paramgen_curve:P-256 " : "") +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  const openssl = new Process("openssl", [...request.split(" "), "-out", cert, "-keyout", key]);
  assertEquals(await openssl.exited, 0, openssl.stderr);
  const pem = Deno.readTextFileSync(cert), { publicKey, raw } = new X509Certificate(pem);
  const spki = publicKey.export({ type: "spki", format: "der" });
  return {
    ...{ cert, key, pem },
    hash: createHash("sha256").update(raw).digest("hex"),
    /** The flag with which Chromium trusts it. */
    trust: `--ignore-certificate-errors-spki-list=${
      createHash("sha256").update(spki).digest("base64")
    }`,
    link(names = ["fullchain", "privkey"]) {
      for (const name of names) {
        Deno.symlinkSync(`../archive/${name}${serial}.pem`, `${folder}/live/new`);
        Deno.renameSync(`${folder}/live/new`, `${folder}/live/${name}.pem`);
      }
    },
  };
}
