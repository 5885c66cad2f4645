import type { Log } from "../../lobby/log.ts";
import { oneLine, UsageError } from "../errors.ts";
import { readTextFile } from "../text_file.ts";
import type { ServerOptions } from "./options.ts";
import { checkKeyPair, type KeyPair } from "./pem.ts";

/** The files are read, and not watched: a watch is lost when a link on the way to them is swapped. */
const LOOK_MS = 1000;

type Source = Pick<ServerOptions, "tls" | "tlsFiles">;

/** The operator's certificate, which follows its files as they are renewed. */
export class OperatorCertificate {
  /** The pair in use. */
  pair: KeyPair;
  readonly #source: Source;
  readonly #log: Log;
  /** What the last look found, and what was last taken or refused. */
  #seen: string;
  #judged: string;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isStopped = false;

  private constructor(source: Source, log: Log, read: KeyPair) {
    this.#source = source;
    this.#log = log;
    this.#seen = this.#judged = read.cert + read.key;
    this.pair = this.#check(read);
  }

  /** Throws a `UsageError` if the pair cannot serve. */
  static async load(source: Source, log: Log): Promise<OperatorCertificate> {
    return new OperatorCertificate(source, log, await read(source));
  }

  /** Calls `present` with each new pair that can serve. Until there is one, the old pair stays. */
  follow(present: (pair: KeyPair) => void): void {
    if (!this.#source.tlsFiles || this.#isStopped) return;
    this.#timer = setTimeout(() => this.#look(present).then(() => this.follow(present)), LOOK_MS);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #look(present: (pair: KeyPair) => void): Promise<void> {
    const found = await read(this.#source).catch((error: Error) => error);
    const seen = found instanceof Error ? found.message : found.cert + found.key;
    // Two looks must agree, since a chain that is half written can be a valid, shorter one.
    const isSettled = seen === this.#seen;
    this.#seen = seen;
    if (!isSettled || seen === this.#judged || this.#isStopped) return;
    this.#judged = seen;
    try {
      if (found instanceof Error) throw found;
      const pair = this.#check(found), expires = new Date(pair.expiresAtMs).toISOString();
      present(pair);
      this.pair = pair;
      const message = `Read the certificate again. It lasts until ${expires}.`;
      this.#log({ level: "info", event: "certificate-renewed", message, fields: { expires } });
    } catch (error) {
      const message = `The old certificate stays in use. ${oneLine(error)}`;
      this.#log({ level: "warn", event: "certificate-failed", message });
    }
  }

  #check(read: KeyPair): ReturnType<typeof checkKeyPair> {
    try {
      const pair = checkKeyPair(read);
      if (pair.expiresAtMs < Date.now()) {
        const message = "The certificate has expired, so browsers will refuse it. Renew it.";
        this.#log({ level: "warn", event: "certificate-expired", message });
      }
      return pair;
    } catch (error) {
      const cause = oneLine(error);
      throw new UsageError(`Cannot use --cert and --key: ${cause}. Give a matching pair in PEM.`);
    }
  }
}

async function read({ tls, tlsFiles }: Source): Promise<KeyPair> {
  if (!tlsFiles) return tls!;
  const cert = await readPem("--cert", tlsFiles.cert);
  return { cert, key: await readPem("--key", tlsFiles.key) };
}

/** Many hosts can give a secret only as a variable, so the value may be the PEM itself. */
async function readPem(flag: string, value: string | URL): Promise<string> {
  const isPem = typeof value === "string" && value.includes("-----BEGIN");
  return isPem ? value : await readTextFile(flag, value);
}
