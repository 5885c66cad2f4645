import { MalformedError } from "../protocol/bits.ts";
import { type ChatLine, decodeChat } from "../protocol/chat.ts";
import type { ChatMessage } from "../protocol/server_messages.ts";
import { Mailbox } from "./mailbox.ts";
import type { Nameplate } from "./nameplate.ts";
import type { ViewFeeds } from "./views/view_feeds.ts";

/** What chat needs of a seat. */
interface Seat {
  readonly index: number;
  readonly joined: boolean;
  readonly nameplate: Nameplate;
  readonly row: object | undefined;
}

/** What it needs of a session. */
interface Session {
  readonly closed: boolean;
  readonly mailbox: Mailbox | undefined;
  readonly party: { readonly seats: readonly Seat[] };
}

/** Takes each line of chat to the clients that it is for, and to no other. */
export class PostOffice {
  readonly #sessions: () => Iterable<Session>;
  readonly #views: ViewFeeds | undefined;
  #mailboxes = 0;

  constructor(sessions: () => Iterable<Session>, views: ViewFeeds | undefined) {
    this.#sessions = sessions;
    this.#views = views;
  }

  openMailbox(): Mailbox {
    return new Mailbox(++this.#mailboxes);
  }

  /** Takes a session's message. False if it makes no sense. */
  receive({ bytes }: ChatMessage, { mailbox, party }: Session, nowMs: number): boolean {
    try {
      const page = decodeChat(bytes), line = page.lines.at(0);
      const speaker = party.seats.find(({ index }) => index === line?.seat);
      // One who is not in the world yet has no team. The line comes again.
      const said = mailbox!.receive(
        speaker?.joined === false ? { ...page, lines: [] } : page,
        nowMs,
      );
      if (said && speaker) this.#deliver({ ...said, name: speaker.nameplate.name }, speaker);
      return true;
    } catch (error) {
      if (error instanceof MalformedError) return false;
      throw error;
    }
  }

  #deliver(line: ChatLine, speaker: Seat): void {
    const { to } = line, team = this.#teamOf(speaker), mailboxes = new Set<Mailbox>();
    const hears = (seat: Seat): boolean =>
      seat === speaker || seat.index === to ||
      (to === "team" && team !== undefined && this.#teamOf(seat) === team);
    for (const { closed, party, mailbox } of this.#sessions()) {
      if (!closed && (to === "all" || party.seats.some(hears))) mailboxes.add(mailbox!);
    }
    for (const mailbox of mailboxes) mailbox.deliver(line);
  }

  /** One of the game's teams, or in a game without those an audience. */
  #teamOf({ row, index }: Seat): unknown {
    return row && ("team" in row ? row.team : this.#views?.audienceOf(index));
  }
}
