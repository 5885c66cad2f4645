// What to tell a visitor who is not simply playing, and what they can do about it. It has no DOM.
import type { Connection } from "../../net/connect/connection.ts";
import { ROOM_NAME } from "../../net/protocol/join.ts";
import { mendRoomName, moved } from "./visit.ts";
import type { Attempt, Visitor } from "./visitor.ts";
import { reportOf } from "./winner.ts";

export interface Action {
  readonly label: string;
  run(): void;
}

export interface Notice {
  readonly title: string;
  /** A sentence or two, for a player. */
  readonly text?: string;
  /** What the server or the client said, which is for whoever runs the game. */
  readonly details?: string;
  /** From 0 to 1, or `busy` where there is no telling. */
  readonly progress?: number | "busy";
  /** The most helpful first. */
  readonly actions?: readonly Action[];
  /** Whether there is something to see, so that the card must keep out of the way. */
  readonly isAside?: boolean;
}

/** What only the page can do or know. */
export interface Exits {
  readonly nowMs: number;
  /** Why the address's options cannot be used. */
  readonly mistake?: string;
  reload(): void;
  /** Loads the page again without those options. */
  dropOptions(): void;
  /** Returns to the page that linked here, if one did. */
  readonly goBack?: () => void;
  askForCode(): void;
}

const MAY_BE_GONE = "Its code may be mistyped, or everyone has left it.";
const GET_A_LINK = "Ask for a new link where you got this one.";
const NEWS = {
  seatGivenUp: ["You gave up your seat to watch", "Play takes a free one."],
  seatLost: ["You have a new seat", "The old one was lost while you were cut off."],
  restarted: ["The server was restarted", "This is a new match."],
  noSeat: [
    "There is no seat for another player",
    "The room is full or locked, or your link admits no more.",
  ],
  satOut: ["The next match began without you", "Play takes a free seat."],
};

/** `undefined` while there is nothing to do but play, or look at the final screen. */
export function noticeOf(visitor: Visitor, exits: Exits): Notice | undefined {
  const { next, connection, news } = visitor;
  if (next) {
    const notice = troubleOf(next, visitor, exits) ?? { title: "Joining", progress: "busy" };
    const stay = { label: "Stay here", run: () => visitor.stay() };
    return { ...notice, actions: [...notice.actions ?? [], stay], isAside: true };
  }
  // The final screen has the way on.
  if (connection.outcome && connection.room && connection.closed?.reason === "finished") return;
  const trouble = troubleOf(visitor, visitor, exits);
  if (trouble || !news) return trouble;
  const [title, text] = typeof news === "string"
    ? NEWS[news]
    : ["A match ended while you were away", reportOf(news)];
  const actions = [{ label: "OK", run: () => visitor.news = undefined }];
  return { title, text, actions, isAside: true };
}

/** A problem that {@linkcode noticeOf} does not tell, since play goes on in spite of it. */
export function warningOf({ status, problem }: Connection): string | undefined {
  return status === "live" || status === "catching-up" ? problem?.message : undefined;
}

function troubleOf(attempt: Attempt, visitor: Visitor, exits: Exits): Notice | undefined {
  const { visit, connection: { status, closed, problem, progress, world, seat, outcome } } =
    attempt;
  const { room, isWatching } = visit, details = problem?.message ?? closed?.detail;
  const act = (label: string, run: () => void): Action => ({ label, run });
  const tell = (title: string, text: string, ...actions: (Action | false | undefined)[]) => {
    return { title, text, details, actions: actions.filter((it): it is Action => !!it) };
  };
  const retry = (label = "Try again") => act(label, () => visitor.go(visit));
  const find = act("Find a match", () => visitor.findMatch());
  const isInside = visitor.connection.room === room && !visitor.connection.closed;
  const watch = !isWatching && !isInside &&
    act("Watch", () => visitor.go(moved(visit, { isWatching: true })));
  const askForCode = act("Type a code", exits.askForCode), reload = act("Reload", exits.reload);
  const back = exits.goBack && act("Go back", exits.goBack);

  if (room !== undefined && !ROOM_NAME.test(room)) {
    const mended = mendRoomName(room);
    const go = act(`Use “${mended}”`, () => visitor.go(moved(visit, { room: mended })));
    const text = "A room's name has up to 64 English letters, digits, - and _.";
    return tell(`No room can be called “${room.slice(0, 64)}”`, text, go, find);
  }
  if (exits.mistake !== undefined) {
    const drop = act("Join without it", exits.dropOptions);
    return tell("This address has a mistake", exits.mistake, drop);
  }
  if (visitor.isWaiting) {
    const play = act("Play here", () => visitor.open(room!));
    const text = "You will see it as soon as someone plays here.";
    return {
      ...tell("Waiting for the next match", text, play, find),
      details: "",
      progress: "busy",
    };
  }
  if (status === "live") return undefined;
  if (status === "catching-up") {
    return { title: "Catching up", progress, isAside: world !== undefined };
  }
  if (!closed) {
    const seconds = Math.ceil(((problem?.retryAtMs ?? 0) - exits.nowMs) / 1000);
    const trying = `Trying again${seconds > 1 ? ` in ${seconds} s` : ""}.`;
    const wait = (notice: Notice): Notice => ({ ...notice, progress: "busy" });
    if (problem?.code === "full" && !problem.serverFull && room !== undefined) {
      return wait(tell("This room is full", `Waiting for a place. ${trying}`, watch, find));
    }
    if (status === "reconnecting") {
      const kept = seat === undefined ? "" : " Your seat is kept for a while.";
      const now = problem && !visitor.next && act("Try now", () => visitor.reconnect());
      return wait(tell("Reconnecting", `The game is not answering.${kept}`, now));
    }
    if (["full", "unavailable", "rate"].includes(problem?.code!)) {
      return wait(tell("Waiting for a place", `The game is busy. ${trying}`, askForCode));
    }
    if (!problem) return wait(tell("Connecting", ""));
    const title = visitor.news === "restarted" ? "The server has stopped" : "Connecting";
    const now = act("Try now", () => visitor.next ? visitor.go(visit) : visitor.reconnect());
    return wait(tell(title, `The game is not answering. ${trying}`, now));
  }

  const rejoin = (label: string) =>
    act(label, () => visitor.takeRole(isWatching ? "watch" : "play"));
  const open = act("Open this room", () => visitor.open(room!));
  switch (closed.reason === "refused" ? problem?.code : closed.reason) {
    case "absent":
      return room === undefined
        ? tell("Nobody is playing", "There is no match to watch just now.", find, retry())
        : tell(`There is no room “${room}”`, MAY_BE_GONE, find, askForCode, open);
    case "full":
      return problem!.serverFull
        ? tell("The game is full", "A place may be free in a moment.", retry())
        : tell("This room is full", "", watch, find, retry());
    case "locked":
      return tell("This room is locked", "It takes no new players just now.", watch, find, retry());
    case "removed":
      return tell("You were removed from the match", "", find, askForCode);
    case "replaced": {
      const second = act("Join as another player", () => visitor.go(moved(visit, {})));
      return tell("Your seat is in use in another tab", "", retry("Play in this tab"), second);
    }
    case "game":
    case "protocol":
      return tell("This page is out of date", "The game has changed since it was loaded.", reload);
    case "admission":
      return tell("This link does not let you in", GET_A_LINK, back, !back && retry());
    case "forbidden":
      return tell("This game is not open to you", GET_A_LINK, back, !back && retry());
    case "finished":
      // Only an admission for one match is told this before it has been in the room.
      if (attempt.connection.room === undefined) {
        const report = visitor.next || !outcome ? "" : `${reportOf(outcome)} `;
        return tell("This link was for one match", `${report}${GET_A_LINK}`.trim(), back);
      }
      return tell("The match is over", "", rejoin(isWatching ? "Watch again" : "Play again"), find);
    case "fault":
      return tell("The game broke down", "It was nothing that you did.", rejoin("Start again"));
    case "stopped":
      return tell("The server has stopped", "It may be back in a moment.", retry());
    case "left":
      return tell("You have left", "", retry("Join again"), find);
    case "unreachable":
    case "silent":
      return tell("The game cannot be reached", "Check your connection.", retry());
    default:
      return tell("Could not join", "Something went wrong.", retry(), reload);
  }
}
