import type { GameIdentity } from "../../engine/game/rules.ts";
import { MAX_TOKEN_LENGTH } from "../../net/protocol/join.ts";
import { reasonOf, UsageError } from "../../net/host/errors.ts";

const KIND = "tickwire-session";
const FORMAT = 1;
/** Room for the tokens of tens of thousands of bots. */
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** The resume tokens of a run's bots, kept in a file that only its owner can read. */
export class SessionFile {
  /** By bot. Those of bots that this run does not start are kept for a later one. */
  readonly tokens: (string | undefined)[];
  readonly #path: string;
  readonly #game: GameIdentity;
  #writing: Promise<void> | undefined;
  #isStale = false;
  #failure: Error | undefined;

  private constructor(path: string, game: GameIdentity, tokens: (string | undefined)[]) {
    this.#path = path;
    this.#game = game;
    this.tokens = tokens;
  }

  /** Reads the file, or starts one. A file that holds anything else is refused, and left as it is. */
  static async open(path: string, game: GameIdentity): Promise<SessionFile> {
    try {
      const existing = await readIfThere(path);
      const tokens = existing ? parseSession(existing.bytes, game) : [];
      const file = new SessionFile(existing?.realPath ?? path, game, tokens);
      // A path that cannot be written fails now, before any seat depends on it.
      await file.#write();
      return file;
    } catch (error) {
      throw new UsageError(
        `Cannot use ${path} as a session file: ${whyUnusable(error)}. Give --session another path.`,
      );
    }
  }

  /** Keeps a bot's token, or forgets it. The file follows as soon as the disk allows. */
  set(bot: number, token: string | undefined): void {
    this.tokens[bot] = token;
    this.#isStale = true;
    this.#writing ??= this.#writeUntilFresh();
  }

  /** Waits until the file holds every token. Throws if the last write failed. */
  async flush(): Promise<void> {
    await this.#writing;
    if (this.#failure) throw this.#failure;
  }

  async #writeUntilFresh(): Promise<void> {
    while (this.#isStale) {
      this.#isStale = false;
      this.#failure = await this.#write().then(
        () => undefined,
        (error) => new Error(`Cannot write the session file ${this.#path}: ${whyUnusable(error)}.`),
      );
    }
    this.#writing = undefined;
  }

  /** By a rename, so that a process killed at any moment leaves the old file or the new one. */
  async #write(): Promise<void> {
    const { name: game, simulation } = this.#game;
    const content = { kind: KIND, format: FORMAT, simulation, game, tokens: this.tokens };
    const draft = `${this.#path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
    try {
      const text = JSON.stringify(content, null, 2) + "\n";
      await Deno.writeTextFile(draft, text, { createNew: true, mode: 0o600 });
      await Deno.rename(draft, this.#path);
    } catch (error) {
      await Deno.remove(draft).catch(() => {});
      throw error;
    }
  }
}

async function readIfThere(
  path: string,
): Promise<{ bytes: Uint8Array; realPath: string } | undefined> {
  const info = await Deno.stat(path).catch((error) => {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  });
  if (!info) return undefined;
  if (!info.isFile) throw new Error("it is not a file");
  if (info.size > MAX_FILE_BYTES) throw new Error("it holds something else");
  return { bytes: await Deno.readFile(path), realPath: await Deno.realPath(path) };
}

/** The tokens in a session file's bytes. Throws an error that says what else they are. */
export function parseSession(bytes: Uint8Array, game: GameIdentity): (string | undefined)[] {
  // Windows PowerShell saves text as UTF-16, whose byte order mark starts with one of these.
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.trim() === "") return [];
  let content: Record<string, unknown> | undefined;
  try {
    content = JSON.parse(text);
  } catch {
    if (text.includes(KIND)) throw new Error("it is damaged");
  }
  if (content?.kind !== KIND) throw new Error("it holds something else");

  const { format, tokens } = content;
  if (typeof format === "number" && format > FORMAT) {
    throw new Error(`it has format ${format}, and this version of Tickwire reads ${FORMAT}`);
  }
  const isToken = (token: unknown): boolean =>
    token === null || (typeof token === "string" && token.length <= MAX_TOKEN_LENGTH);
  if (format !== FORMAT || !Array.isArray(tokens) || !tokens.every(isToken)) {
    throw new Error("it is damaged");
  }
  if (content.game !== game.name) {
    throw new Error(`it is for the game ${JSON.stringify(content.game)}, not "${game.name}"`);
  }
  return tokens.map((token) => token ?? undefined);
}

function whyUnusable(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "its folder does not exist";
  return reasonOf(error);
}
