// How one server of a fleet passes a join on to another.
import { encodeText } from "../../../engine/state/text.ts";
import { type JoinReply, parseJoinReply, refusal } from "../../protocol/join.ts";
import { digest, readToken, signToken } from "../../lobby/signed_token.ts";

/** Proves that a server with the secret has already held this join to its limits. */
export const FORWARD_HEADER = "x-tickwire-forward";
/** Long enough for the clocks of a fleet to differ. */
const PROOF_MS = 60_000;
const TIMEOUT_MS = 2000;

/** Posts a join's `body` to a peer, and gives its reply. */
export async function forwardJoin(
  peerUrl: string,
  body: string,
  secret: string,
): Promise<JoinReply> {
  const claims = { body: digest(body), expiresAtMs: Date.now() + PROOF_MS };
  const proof = signToken(encodeText(secret), "forward", claims);
  const headers = { "content-type": "application/json", [FORWARD_HEADER]: proof };
  const unreachable = refusal("unavailable", "The room's server does not answer. Try again soon.");
  const timeout = new AbortController(), timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  try {
    const request = { method: "POST", headers, body, signal: timeout.signal };
    const response = await fetch(`${peerUrl}/join`, { ...request, redirect: "error" });
    const reply = parseJoinReply(await response.text());
    return "refused" in reply && reply.refused === "malformed" ? unreachable : reply;
  } catch {
    return unreachable;
  } finally {
    clearTimeout(timer);
  }
}

/** Whether `proof` was made for this `body` by a server with the same secret. */
export function isForwarded(proof: string | null, body: string, secret?: string): boolean {
  if (proof === null || secret === undefined) return false;
  const check = { key: encodeText(secret), purpose: "forward", unixMs: Date.now() } as const;
  const claims = readToken(proof, check, (claims) => ({ body: claims.text("body", 64) }));
  return typeof claims !== "string" && claims.body === digest(body);
}
