import type { Behaviour } from "../../engine/game/contract.ts";
import type { Connection, ConnectionProblem } from "../../net/connect/connection.ts";
import { button, element, setText } from "../parts/dom.ts";

/** What to tell the visitor, and what they can do about it. */
export interface Notice {
  readonly title: string;
  readonly detail?: string;
  /** From 0 to 1, or `busy` where there is no telling. */
  readonly progress?: number | "busy";
  readonly action?: { readonly label: string; run(): void };
  /** Whether there is something to see, so that the card must keep out of the way. */
  readonly isAside?: boolean;
}

const CLOSED_TITLES: Readonly<Record<string, string>> = {
  refused: "Could not join",
  replaced: "Your seat is in use in another tab",
  removed: "You were removed from the match",
  finished: "The match is over",
  fault: "The game broke down",
  stopped: "The server has stopped",
};

/** What to say about a connection; `undefined` while there is nothing to do but play. */
export function noticeOf(connection: Connection, rejoin: () => void): Notice | undefined {
  const { status, closed, problem, progress, world, seat, game } = connection;
  if (closed) {
    const title = CLOSED_TITLES[closed.reason] ?? "You have left",
      isOver = closed.reason === "finished";
    const detail = closed.detail === `${title}.` ? "" : closed.detail;
    const action = { label: isOver ? "Play again" : "Try again", run: rejoin };
    return { title, detail, action, isAside: isOver && world !== undefined };
  }
  if (status === "catching-up") {
    const detail = `${Math.round(100 * progress)}%`;
    return { title: "Catching up", detail, progress, isAside: world !== undefined };
  }
  if (status === "connecting") {
    const title = problem && isRefusedForNow(problem) ? "Waiting for a place" : "Connecting";
    return { title, detail: problem && describe(problem), progress: "busy" };
  }
  if (status === "reconnecting") {
    const kept = seat === undefined ? "" : "Your seat is kept for a minute.";
    return { title: "Reconnecting", detail: problem ? describe(problem) : kept, progress: "busy" };
  }
  if (world?.phase !== "lobby") return undefined;
  if (seat !== undefined && !world.players.at(seat)?.ready) {
    const action = { label: "I am ready", run: () => connection.setReady() };
    return { title: "Warming up", action, isAside: true };
  }
  const missing = (game.schema as Partial<Behaviour>).minPlayers! - world.players.size;
  const title = missing > 0 ? `Waiting for ${missing} more` : "Waiting until all are ready";
  return { title, detail: missing > 0 ? "Invite a friend." : "", isAside: true };
}

function isRefusedForNow({ code }: ConnectionProblem): boolean {
  return code === "full" || code === "unavailable" || code === "rate";
}

/** A server advises a client to try again, and this page does that for its visitor. */
function describe(problem: ConnectionProblem): string {
  if (!isRefusedForNow(problem)) return problem.message;
  const seconds = Math.ceil(((problem.retryAtMs ?? 0) - performance.now()) / 1000);
  const cause = problem.message.replace(/ (Try again|Wait)\b[^.]*\.$/, "");
  return `${cause} Trying again${seconds > 1 ? ` in ${seconds} s` : ""}.`;
}

/** A problem that {@linkcode noticeOf} does not tell, since play goes on in spite of it. */
export function warningOf({ status, problem }: Connection): string | undefined {
  return status === "live" || status === "catching-up" ? problem?.message : undefined;
}

/** Shows a {@linkcode Notice} over the picture. */
export class StatusCard {
  readonly #title = element("h2");
  readonly #detail = element("p");
  readonly #bar = element("progress");
  readonly #button = button("", () => this.#notice?.action?.run(), "tw-main");
  #notice: Notice | undefined;
  readonly element: HTMLElement = element(
    "section",
    { className: "tw-card", role: "status", hidden: true },
    this.#title,
    this.#detail,
    this.#bar,
    this.#button,
  );

  show(notice: Notice | undefined): void {
    this.#notice = notice;
    this.element.hidden = !notice;
    if (!notice) return;
    const { title, detail = "", progress, action, isAside = false } = notice;
    this.element.classList.toggle("tw-aside", isAside);
    setText(this.#title, title);
    setText(this.#detail, detail);
    setText(this.#button, action?.label ?? "");
    this.#bar.hidden = progress === undefined;
    if (typeof progress === "number") this.#bar.value = progress;
    else this.#bar.removeAttribute("value");
  }
}
