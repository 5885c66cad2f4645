import { bytesToHex } from "@noble/hashes/utils.js";
import type { Build } from "../../record/build.ts";

/** The build that `bytes` are, if they have this hash. They are hashed off the thread that ticks. */
export async function checkedBuild(
  hash: string,
  bytes: Uint8Array<ArrayBuffer> | undefined,
): Promise<Build | undefined> {
  if (!bytes) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return bytesToHex(digest) === hash ? { hash, bytes } : undefined;
}
