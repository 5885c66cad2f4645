import type { ClientContext } from "./context.ts";
import type { ClientStatus, Closed } from "./notices.ts";

/** After a silence has been noticed, the session may revive for this long. Then it may be gone. */
const REVIVAL_MS = 500;
/** A new ticket gets this long to show that it works, for two round trips of any length. */
const TICKET_TRIAL_MS = 3000;
/** How long a client whose match has closed asks how it ended, and whether another follows. */
const INQUIRY_MS = 3000;

/** Where a client stands with its server: its status, and when it wants another ticket. */
export class Standing {
  status: ClientStatus = "connecting";
  closed: Closed | undefined;
  /** Whether it is waiting to hear a server. */
  isAway = true;
  wasLive = false;
  /** Whether it counts as a return when it is next live. */
  isReturning = false;
  /** Set from when the server closes the match as finished, until it says what follows. */
  inquiry: { readonly detail: string; readonly isFollowed: boolean } | undefined;
  readonly #client: Pick<ClientContext, "notices" | "totals">;
  #ticketWantedMs = -Infinity;
  /** Between two matches an absence is no trouble, and until this time the status does not show it. */
  #excusedUntilMs = Infinity;

  constructor(client: Pick<ClientContext, "notices" | "totals">) {
    this.#client = client;
  }

  needsTicket(nowMs: number): boolean {
    return this.isAway && nowMs >= this.#ticketWantedMs;
  }

  /** Leaves `ms` out of the wait for a ticket. */
  excuse(ms: number): void {
    this.#ticketWantedMs += ms;
  }

  /** The server is not being heard. */
  silent(nowMs: number): void {
    if (!this.isAway) this.lost(nowMs + REVIVAL_MS);
    else if (nowMs <= this.#excusedUntilMs) return;
    else if (this.inquiry?.isFollowed === false) this.close("finished", "");
    else this.lost(this.#ticketWantedMs);
  }

  /** The session is of no use, or may be of none. A new ticket is wanted from `ticketWantedMs`. */
  lost(ticketWantedMs: number): void {
    this.#awaitTicket(ticketWantedMs, Infinity);
    this.isReturning ||= this.wasLive;
    this.#show(this.wasLive ? "reconnecting" : "connecting");
  }

  /** The match has closed, and a join must tell the rest. `isFollowed` if another is known to. */
  inquire(detail: string, isFollowed: boolean, nowMs: number): void {
    this.inquiry = { detail, isFollowed };
    this.#awaitTicket(nowMs, nowMs + INQUIRY_MS);
  }

  /** A ticket has come. */
  granted(isNextMatch: boolean, nowMs: number): void {
    const trialEndMs = nowMs + TICKET_TRIAL_MS;
    this.inquiry = undefined;
    if (!isNextMatch) return this.lost(trialEndMs);
    this.#awaitTicket(trialEndMs, trialEndMs);
    this.#show("catching-up");
  }

  /** The server is being heard. */
  heard(status: "catching-up" | "live"): void {
    if (this.closed) return;
    this.isAway = false;
    if (status === "live") {
      if (this.isReturning) this.#client.totals.reconnects++;
      this.isReturning = false;
      this.wasLive = true;
    }
    this.#show(status);
  }

  /** However an inquiry fails, the match has still finished. */
  close(reason: Closed["reason"], detail: string): void {
    const { inquiry } = this, hasFinished = inquiry && reason !== "left";
    this.closed ??= hasFinished
      ? { reason: "finished", detail: inquiry.detail }
      : { reason, detail };
    this.isAway = false;
    this.#show("closed");
  }

  #awaitTicket(wantedMs: number, excusedUntilMs: number): void {
    this.isAway = !this.closed;
    this.#ticketWantedMs = wantedMs;
    this.#excusedUntilMs = excusedUntilMs;
  }

  #show(status: ClientStatus): void {
    if (status === this.status || this.status === "closed") return;
    this.status = status;
    this.#client.notices.emit("status", status);
  }
}
