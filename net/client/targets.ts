import type { ClientContext } from "./context.ts";
import { wantedInputDelayMs } from "./input_delay.ts";
import type { Uplink } from "./uplink.ts";

/** Where a session's clocks should stand, given its link and its options. */
export class Targets {
  readonly #uplink: Uplink;
  readonly #client: Pick<ClientContext, "options">;

  constructor(uplink: Uplink, client: Pick<ClientContext, "options">) {
    this.#uplink = uplink;
    this.#client = client;
  }

  /** How far the input clock is ahead of the frames that are arriving. */
  get leadMs(): number {
    return this.#uplink.turnaroundMs + this.#inputSlackMs;
  }

  /** How long frames wait in the jitter buffer. */
  get frameSlackMs(): number {
    return Math.max(this.#uplink.framePolicy.slackMs, this.#client.options.minSlackMs);
  }

  /** The input delay that the options ask for. */
  get chosenDelayMs(): number {
    return wantedInputDelayMs(this.#client.options, this.leadMs, this.#uplink);
  }

  get #inputSlackMs(): number {
    return Math.max(this.#uplink.inputPolicy.slackMs, this.#client.options.minSlackMs);
  }

  /** The input clock. */
  inputMs(nowMs: number): number {
    return this.#uplink.arrivalMs(nowMs) + this.#inputSlackMs;
  }

  /** The jitter buffer's playhead. */
  playheadMs(nowMs: number): number {
    return this.#uplink.departureMs(nowMs) - this.frameSlackMs;
  }
}
