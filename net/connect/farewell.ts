import { isFarewell, sayGoodbye } from "../client/goodbye.ts";
import type { Uplink } from "../client/uplink.ts";
import type { JoinGrant } from "../protocol/join.ts";
import { within } from "./departure.ts";
import type { Line } from "./line.ts";

const OPEN_MS = 2000;
const REPEAT_MS = 100, REPEATS = 6;
/** A server of release 1 answers at once, but its lobby hears only after a tick and a report. */
const REPORT_MS = 120;

/** A goodbye by datagram, for a server whose lobby takes none or cannot be reached. */
export class Farewell {
  readonly #line: Line;
  readonly #answered: Promise<void>;
  /** The session that has heard the first goodbyes, if there was one. */
  #uplink: Uplink | undefined;
  #isAnswered = false;

  /** It takes the line over. */
  constructor(line: Line, uplink: Uplink | undefined) {
    this.#line = line;
    this.#uplink = uplink;
    this.#answered = new Promise((resolve) => {
      const receive = (datagram: Uint8Array, nowMs: number): void => {
        this.#isAnswered ||= !!this.#uplink && isFarewell(this.#uplink, datagram, nowMs);
        if (this.#isAnswered) resolve();
      };
      line.listener = { receive, stirred() {}, severed() {} };
    });
  }

  /** Resolves once the seats are free, as far as it can tell. */
  async insist(grant: JoinGrant, openUplink: () => Uplink): Promise<void> {
    await this.#repeat(grant, openUplink);
    if (this.#isAnswered) await within(REPORT_MS + 1000 / grant.ticket.config.tickRate);
  }

  /** Repeats the goodbye until it is answered, which for a ticket that was never used it is not. */
  async #repeat(grant: JoinGrant, openUplink: () => Uplink): Promise<void> {
    const line = this.#line, isUnused = grant.ticket.session !== this.#uplink?.ticket.session;
    if (this.#isAnswered) return;
    if (isUnused || line.isSevered) {
      const transport = await line.open(grant, AbortSignal.timeout(OPEN_MS)).catch(() => {});
      if (!transport) return;
      line.use(transport);
    }
    const uplink = this.#uplink = isUnused ? openUplink() : this.#uplink!;
    for (let i = 0; i < REPEATS && !this.#isAnswered; i++) {
      sayGoodbye(uplink, grant.ticket.seat, performance.now());
      await within(REPEAT_MS, this.#answered);
    }
  }
}
