// What arrives as text: joins and their headers, tickets, tokens and session files.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Random } from "../../engine/math/random.ts";
import { encodeText } from "../../engine/state/text.ts";
import arena from "../../games/arena/mod.ts";
import { parseSession } from "../../cli/bot/session_file.ts";
import {
  encodeJoinReply,
  encodeJoinRequest,
  type JoinRequest,
  parseJoinReply,
  parseJoinRequest,
  statusOf,
} from "../../net/protocol/join.ts";
import { Caller } from "../../net/lobby/access.ts";
import { Directory } from "../../net/lobby/directory.ts";
import { SeatMap } from "../../net/lobby/seat_map.ts";
import { Gate } from "../../net/lobby/gate.ts";
import { type Purpose, signToken } from "../../net/lobby/signed_token.ts";
import { mutateBytes, mutateJson, mutateText } from "./mutate.ts";
import { check, eachAlone, type Target } from "./target.ts";

const SECRET = "the secret of a fuzzing run", KEY = encodeText(SECRET);
const NOW_MS = 1_800_000_000_000, expiresAtMs = NOW_MS + 60_000;
const { identity: game } = rulesOf(arena);
const settings = { rounds: 3, killsToWin: 5 };

const CLAIMS = {
  admission: { player: "p-1", room: "den", name: "Zoë", data: "{}", settings, expiresAtMs },
  resume: { player: { id: "p-1", name: "Zoë", data: "" }, room: "den", match: "m", expiresAtMs },
};
const GRANT = {
  ticket: {
    ...{ match: "m", epoch: 1, config: { seed: -5, tickRate: 60, settings }, seat: 1 },
    ...{ seatKept: true, holdTicks: 6, redundancy: "auto", session: 77 },
    ...{ clientKey: "ab".repeat(32), serverKey: "cd".repeat(32) },
  },
  ...{ room: "den", resume: "a.b", udp: { host: "::1", port: 7777 }, webSocket: "ws://a.test/ws" },
  webTransport: { url: "https://a.test:7785/", certificateHash: "ef".repeat(32) },
  fleet: ["http://a.test:7777"],
};
const REFUSAL = { refused: "full", message: "The room is full.", retry: true };
const HEADERS = Object.entries({
  "host": "localhost:7777",
  "origin": "http://localhost:7777",
  "authorization": "Bearer not the secret",
  "x-forwarded-for": "192.0.2.1, 192.0.2.2",
  "x-forwarded-host": "[::1]:443",
  "x-forwarded-proto": "https",
});

const keys = { resumeKey: KEY, newPlayerId: () => "anyone" };
const openGate = new Gate({ ...keys, secret: undefined });
const lockedGate = new Gate({ ...keys, secret: SECRET });
const directory = new Directory();
directory.add({ id: "m", room: "den", isPublic: true }, settings, new SeatMap(8));

/** The body of a join, as far as the choice of its room. */
export const joinRequests: Target = eachAlone(10, (random) => {
  const sound = encodeJoinRequest({ game, room: "den", name: "Zoë", spectate: false, settings });
  const request = parseJoinRequest(mutateJson(random, JSON.parse(sound)));
  return "refused" in request ? request.refused : answer(openGate, request);
});

/** The headers of a request: none opens what takes the secret. */
export const requestHeaders: Target = eachAlone(3, (random) => {
  const headers = new Map(
    HEADERS.filter(() => random.int(0, 3) > 0)
      .map(([name, value]) => [name, random.int(0, 2) ? value : mutateText(random, value)]),
  );
  const rules = { isLoopbackOnly: true, isHttps: false, open: false, metricsToken: undefined };
  const caller = new Caller(
    { ...rules, secret: SECRET, trustProxy: random.int(0, 1) === 1 },
    { get: (name) => headers.get(name) ?? null },
    "127.0.0.1",
  );
  check(!caller.mayInspect, "Headers without the secret may read the metrics.");
  return caller.refusalToPlay([])?.refused ?? "allowed";
});

/** Admissions and resume tokens: a changed one is refused, and a signed one may hold anything. */
export const tokens: Target = eachAlone(7, (random) => {
  const purpose = random.pick(["admission", "resume"] as const), claims = CLAIMS[purpose];
  const showing = (token: string): string => answer(lockedGate, { game, [purpose]: token });
  if (random.int(0, 1)) return `signed: ${showing(signAnything(random, purpose, claims))}`;
  const sound = signToken(KEY, purpose, claims), changed = mutateText(random, sound);
  check(changed === sound || showing(changed) === purpose, "A changed token was believed.");
  return "forged";
});

/** The answer to a join. One that is taken can be passed on by a server of a fleet. */
export const tickets: Target = eachAlone(10, (random) => {
  const reply = parseJoinReply(mutateJson(random, random.int(0, 7) ? GRANT : REFUSAL));
  const body = encodeJoinReply(reply);
  check(encodeJoinReply(parseJoinReply(body)) === body, "A reply changed as it was passed on.");
  check(statusOf(reply) >= 200, "A reply has no status.");
  return "refused" in reply ? "refused" : "granted";
});

export const sessionFiles: Target = eachAlone(5, (random) => {
  const { name, simulation } = game, tokens = ["a.b", null, "c.d"];
  const sound = { kind: "tickwire-session", format: 1, simulation, game: name, tokens };
  const file = random.int(0, 3)
    ? encodeText(mutateJson(random, sound))
    : mutateBytes(random, encodeText(JSON.stringify(sound)));
  try {
    const read = parseSession(file, game);
    check(read.every((token) => typeof (token ?? "") === "string"), "A token is no text.");
    return "read";
  } catch (error) {
    // A refusal is a plain error, whose message goes on from the file's name.
    if ((error as Error).name !== "Error" || !/^it /.test((error as Error).message)) throw error;
    return "refused";
  }
});

function answer(gate: Gate, request: JoinRequest): string {
  const applicant = gate.identify(request, NOW_MS);
  if ("refused" in applicant) return applicant.refused;
  const choice = directory.choose(applicant, { game: arena, settings: {} });
  return "refused" in choice ? choice.refused : "admitted";
}

/** As a backend with a bug would: the signature is right, and the claims need not even be JSON. */
function signAnything(random: Random, purpose: Purpose, claims: object): string {
  const json = encodeText(mutateJson(random, claims));
  const body = json.toBase64({ alphabet: "base64url", omitPadding: true });
  return `${body}.${hmac(sha256, KEY, encodeText(`${purpose}.${body}`)).toHex()}`;
}
