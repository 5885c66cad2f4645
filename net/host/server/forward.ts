// How one server of a fleet passes a join or a goodbye on to another.
import { encodeText } from "../../../engine/state/text.ts";
import { type JoinRefusal, parseJoinReply } from "../../protocol/join.ts";
import { parseLeaveReply } from "../../protocol/leave.ts";
import {
  type Call,
  FORWARD_TIMEOUT_MS,
  type JoinClient,
  type Replies,
  UNREACHABLE,
} from "../../lobby/joins.ts";
import { digest, isFailure, readToken, signToken } from "../../lobby/signed_token.ts";

/** Proves that a server with the secret has already held this join to its limits. */
export const FORWARD_HEADER = "x-tickwire-forward";
/** Long enough for the clocks of a fleet to differ. */
export const CLOCK_SKEW_MS = 60_000;

const PARSERS: { [P in keyof Replies]: (text: string) => Replies[P] } = {
  join: parseJoinReply,
  leave: parseLeaveReply,
};

/** Posts a request's `body` to a peer, and gives its reply. */
export async function forward<P extends keyof Replies>(
  peerUrl: string,
  path: P,
  { body, client, secret }: Pick<Call, "body" | "client"> & { readonly secret: string },
): Promise<Replies[P] | JoinRefusal> {
  const claims = { body: digest(body), client, expiresAtMs: Date.now() + CLOCK_SKEW_MS };
  const proof = signToken(encodeText(secret), "forward", claims);
  const headers = { "content-type": "application/json", [FORWARD_HEADER]: proof };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), FORWARD_TIMEOUT_MS);
  try {
    const request = { method: "POST", headers, body, signal: timeout.signal };
    const response = await fetch(`${peerUrl}/${path}`, { ...request, redirect: "error" });
    const reply = PARSERS[path](await response.text());
    return "refused" in reply && reply.refused === "malformed" ? UNREACHABLE : reply;
  } catch {
    return UNREACHABLE;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * What `proof` says, if a server with the same secret made it for this `body`. A server of
 * release 1 names no client.
 */
export function readForward(
  proof: string | null,
  body: string,
  secret?: string,
): { client: JoinClient | undefined } | undefined {
  if (proof === null || secret === undefined) return undefined;
  const check = { keys: [encodeText(secret)], purpose: "forward", unixMs: Date.now() } as const;
  const claims = readToken(proof, check, (claims) => {
    const from = claims.ifHas("client")?.object("client");
    const client = from &&
      { address: from.text("address", 64), entrance: from.text("entrance", 512) };
    return { body: claims.text("body", 64), client };
  });
  return isFailure(claims) || claims.body !== digest(body) ? undefined : claims;
}
