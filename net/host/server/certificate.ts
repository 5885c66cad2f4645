// The next import needs this one before it.
import "reflect-metadata";
import { PemConverter, X509CertificateGenerator } from "@peculiar/x509";
import { bytesToHex } from "../../../deps.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** A certificate that a browser accepts by its hash. */
export interface SelfSigned {
  /** In PEM. */
  readonly cert: string;
  /** In PEM. */
  readonly key: string;
  /** Its SHA-256, in hex. */
  readonly hash: string;
  /** When to replace it, by the wall clock. */
  readonly renewAtMs: number;
}

/**
 * Makes one that lasts 13 days, since a browser takes none of over 14. It starts two days ago and
 * is replaced with six to go, for players whose clocks are wrong.
 */
export async function selfSign(nowMs: number): Promise<SelfSigned> {
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: "CN=Tickwire",
    notBefore: new Date(nowMs - 2 * DAY_MS),
    notAfter: new Date(nowMs + 11 * DAY_MS),
    signingAlgorithm: ALGORITHM,
    keys,
  }, crypto);
  return {
    cert: certificate.toString("pem"),
    key: PemConverter.encode(
      await crypto.subtle.exportKey("pkcs8", keys.privateKey),
      "PRIVATE KEY",
    ),
    hash: bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", certificate.rawData))),
    renewAtMs: nowMs + 5 * DAY_MS,
  };
}
