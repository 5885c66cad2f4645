import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { oneLine } from "../errors.ts";

/** A certificate chain and its key, in PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

const BLOCK = /-----BEGIN ([A-Z\d ]+)-----(.*?)(-----END \1-----|(?=-----BEGIN )|$)/gs;

/**
 * The pair in the one form that every reader takes, with the key's own certificate first. Throws
 * the cause if it cannot serve: TLS would take any text, and fail each handshake without a word.
 */
export function checkKeyPair({ cert, key }: KeyPair): KeyPair & { readonly expiresAtMs: number } {
  const chain = blocksOf(cert, "certificate", /^CERTIFICATE$/, (pem) => new X509Certificate(pem));
  if (/ENCRYPTED PRIVATE KEY|Proc-Type: *4,ENCRYPTED/.test(key)) {
    throw new Error("the key has a passphrase, which `openssl pkey` can take off");
  }
  const [privateKey] = blocksOf(key, "private key", /PRIVATE KEY$/, (pem) => createPrivateKey(pem));
  const own = chain.find(({ value }) => value.checkPrivateKey(privateKey.value));
  if (!own) throw new Error("the key is not that certificate's");
  const pair = {
    cert: [own, ...chain.filter((it) => it !== own)].map(({ pem }) => pem).join(""),
    key: privateKey.pem,
  };
  try {
    createSecureContext(pair);
  } catch (error) {
    throw new Error(
      `TLS refuses the pair as too weak, or of a kind that it lacks (${oneLine(error)})`,
    );
  }
  return { ...pair, expiresAtMs: Date.parse(own.value.validTo) };
}

/** The blocks whose label fits, whatever lies between them and however their lines are broken. */
function blocksOf<T>(text: string, what: string, label: RegExp, parse: (pem: string) => T) {
  const blocks = [...text.matchAll(BLOCK)].filter(([, name]) => label.test(name));
  if (blocks.length === 0) throw new Error(`there is no ${what} in PEM where one should be`);
  return blocks.map(([, name, body, end]) => {
    if (!end) throw new Error(`a ${what} is cut short`);
    // A variable often holds its line breaks as `\n`.
    const lines = body.replace(/\s|\\[rn]/g, "").replace(/.{1,64}/g, "$&\n");
    const pem = `-----BEGIN ${name}-----\n${lines}${end}\n`;
    try {
      return { pem, value: parse(pem) };
    } catch (error) {
      throw new Error(`a ${what} is damaged (${oneLine(error)})`);
    }
  });
}
