// A build as it is stored: a line of JSON in a comment, then one ES module. A server reads the line
// to serve the page's files, and runs none of the rest.
import { Buffer } from "node:buffer";
import { JsonObject } from "../../net/protocol/json_object.ts";
import type { Build } from "../../net/record/build.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { Replayer } from "../../net/record/replayer.ts";
import { sha256 } from "./resource.ts";

/** The newest form of build that this release loads, and the one that it makes. */
const BUILD_FORMAT = 1;
const MARK = "// tickwire build ";
/** A data directory is often inside a project, where `deno fmt` would rewrite every build. */
const HANDS_OFF = "// deno-fmt-ignore-file\n// deno-lint-ignore-file\n";

/** What a build's module exports. */
export interface BuildModule {
  readonly replayer: Replayer;
  /** Runs the game's page, which `ui/replay/viewer_frame.ts` can hand a replay. */
  openPage(): Promise<unknown>;
}

/** What a build says of itself. */
export interface BuildHeader {
  /** The game's name. */
  readonly game: string;
  /** A digest of the code of the page that was served beside it. */
  readonly page: string;
  /** The files of the game's page folder, by the path that asks for each. */
  readonly files: ReadonlyMap<string, Uint8Array<ArrayBuffer>>;
}

/** Puts a build together, and names it. */
export async function packBuild(header: BuildHeader, script: string): Promise<Build> {
  const files = Object.fromEntries(
    [...header.files].map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")]),
  );
  // These two end a comment, and JSON leaves them as they are.
  const line = JSON.stringify({ format: BUILD_FORMAT, game: header.game, page: header.page, files })
    .replace(/[\u2028\u2029]/g, (it) => `\\u${it.charCodeAt(0).toString(16)}`);
  const bytes = new TextEncoder().encode(`${MARK}${line}\n${HANDS_OFF}${script}`);
  return { hash: await sha256(bytes), bytes };
}

/**
 * Checks what was found for a build at `place`, and reads its header. Throws a `ReplayError` of one
 * line if it is missing, altered or too new.
 */
export async function checkBuild(
  hash: string,
  bytes: Uint8Array | undefined,
  place: string,
): Promise<BuildHeader> {
  const failure = (why: string) => new ReplayError(`The replay's build ${why}.`);
  if (!bytes) throw failure(`is missing: it should be at ${place}`);
  if (await sha256(bytes) !== hash) {
    throw failure(`has been altered: ${place} does not have the SHA-256 that it is named by`);
  }
  const line = new TextDecoder().decode(bytes.subarray(0, Math.max(bytes.indexOf(10), 0)));
  try {
    const header = JsonObject.parse(line.startsWith(MARK) ? line.slice(MARK.length) : "");
    if (header.integer("format", 1, Infinity) <= BUILD_FORMAT) return readHeader(header);
  } catch {
    throw failure(`cannot be used: ${place} is not a Tickwire build`);
  }
  throw failure(`is of a later release: update Tickwire to use ${place}`);
}

function readHeader(header: JsonObject): BuildHeader {
  const files = Object.entries(header.scalars("files"))
    .map(([path, text]) => [path, new Uint8Array(Buffer.from(`${text}`, "base64"))] as const);
  const game = header.matching("game", /^[\w-]{1,32}$/, "a game's name");
  return { game, page: header.text("page", 64), files: new Map(files) };
}
