// `POST /leave`: the JSON that a client sends, and the JSON that it gets back.
import { MAX_PLAYERS } from "../../engine/game/definition.ts";
import { type JoinRefusal, MAX_RESUME_LENGTH, readRefusal, refuseMalformed } from "./join.ts";
import { JsonObject } from "./json_object.ts";

/** A goodbye. Send it as `text/plain`, and a browser needs no preflight. */
export interface LeaveRequest {
  /** That of the newest grant. The goodbye of an older one frees no seat. */
  readonly resume: string;
  /** The one seat to give up. Without it, all. */
  readonly seat?: number;
}

/** The seats are free, or were already. */
export interface Left {
  readonly left: true;
  /** For the players who stay, if any do. The old token would bring back the one who left. */
  readonly resume?: string;
}

/** The answer to a goodbye. Tell the two apart by `"refused" in reply`. */
export type LeaveReply = Left | JoinRefusal;

/** The body of a request. */
export function encodeLeaveRequest({ resume, seat }: LeaveRequest): string {
  return JSON.stringify({ resume, seat });
}

/** Reads a request's body. It never throws. */
export function parseLeaveRequest(text: string): LeaveRequest | JoinRefusal {
  return refuseMalformed("The request is not a Tickwire goodbye", () => {
    const body = JsonObject.parse(text);
    return {
      resume: body.text("resume", MAX_RESUME_LENGTH),
      seat: body.ifHas("seat")?.integer("seat", 0, MAX_PLAYERS - 1),
    };
  });
}

/** Reads a reply's body, whatever its status. A server too old to take goodbyes gives `malformed`. */
export function parseLeaveReply(text: string): LeaveReply {
  return refuseMalformed("The answer is not from a Tickwire server", (): LeaveReply => {
    const body = JsonObject.parse(text);
    if (body.ifHas("refused")) return readRefusal(body);
    body.flag("left");
    const resume = body.ifHas("resume")?.text("resume", MAX_RESUME_LENGTH);
    return { left: true, ...resume !== undefined && { resume } };
  });
}
