// A replay names the code that ran its match, and never holds it.
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { JsonObject, ShapeError } from "../protocol/json_object.ts";
import { type Chunk, wrapRecord } from "./container.ts";
import { KIND } from "./records.ts";

/** A game's rules, data and page, bundled with the engine that ran them: one ES module. */
export interface Build {
  /** The SHA-256 of `bytes`, in lower-case hexadecimal. It is the build's only name. */
  readonly hash: string;
  readonly bytes: Uint8Array;
}

/** A build that ran a recorded match. */
export interface RecordedBuild {
  /** The build's SHA-256, in hexadecimal. A server keeps it as `builds/HASH.js`. */
  readonly hash: string;
  /** The epoch from which it ran the match. Each restore starts a higher one. */
  readonly epoch: number;
}

/** Whatever matches this is safe as part of a path, a URL or a key. */
export const BUILD_HASH = /^[0-9a-f]{64}$/;

/**
 * Says that a build ran the match from `epoch` on. It may follow any other chunk of the match, even
 * the last, since a match does not wait for its build; and saying it twice does no harm.
 */
export function buildChunk({ hash, epoch }: RecordedBuild): Chunk {
  const bytes = wrapRecord(KIND.build, encodeText(JSON.stringify({ hash, epoch })));
  return { bytes, isCheckpoint: false };
}

/** What a build record says. It is optional, so one that makes no sense is passed over. */
export function readBuildRecord(payload: Uint8Array): RecordedBuild | undefined {
  try {
    const record = JsonObject.parse(decodeText(payload));
    const hash = record.matching("hash", BUILD_HASH, "a SHA-256");
    return { hash, epoch: record.integer("epoch", 0, Number.MAX_SAFE_INTEGER) };
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
  }
}
