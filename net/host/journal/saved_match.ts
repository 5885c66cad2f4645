import type { Chunk } from "../../record/recorder.ts";
import type { Recording } from "../../record/recording.ts";
import { jsonRecord } from "../../record/records.ts";
import type { MatchLabel, MatchResult } from "../store.ts";

/** The label that a recorded match was opened with. */
export function labelOf({ match: { id, room, isPublic } }: Recording): MatchLabel {
  return { id, room, isPublic };
}

/** The result that a recording holds, as it was first reported. */
export function resultOf({ match, result }: Recording): MatchResult | undefined {
  return result && { match: match.id, room: match.room, ...result };
}

/** What a match's new life starts with. */
export function epochChunk(epoch: number): Chunk {
  return { bytes: jsonRecord("epoch", { epoch }), isCheckpoint: false };
}
