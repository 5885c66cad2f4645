import type { Definition } from "../../engine/game/definition.ts";
import type { MatchOutcome } from "../../net/protocol/join.ts";
import { button, element, setText } from "../parts/dom.ts";
import { setShown } from "./changes.ts";
import type { Hud } from "./page.ts";
import { type Row, tagsOf } from "./people.ts";
import { Roster } from "./roster.ts";
import { SettingsForm } from "./settings_form.ts";
import type { Visitor } from "./visitor.ts";
import { guessWinner, headlineOf, winningSeats } from "./winner.ts";

/** Who won, and the way to the next match. */
export class FinalScreen {
  readonly element: HTMLElement;
  readonly #visitor: Visitor;
  readonly #headline = element("h2", { role: "alert" });
  readonly #caption = element("p");
  readonly #roster = new Roster("playing again");
  readonly #settings: SettingsForm;
  readonly #status = element("p", { className: "tw-next" });
  readonly #again = button("Play again", () => this.#visitor.playAgain(), "tw-main");
  readonly #watch = button("Watch the next match", () => this.#visitor.takeRole("watch"));
  readonly #undo = button("Not yet", () => this.#takeBack());
  /** Presence forgets those who leave, and the result keeps their names from the join. */
  readonly #names = new Map<number, string>();
  #outcome: MatchOutcome | undefined;
  #seats: readonly number[] = [];

  constructor(game: Definition, visitor: Visitor, labels: Readonly<Record<string, string>> = {}) {
    this.#visitor = visitor;
    this.#settings = new SettingsForm(
      game.settings ?? {},
      labels,
      (settings) => visitor.connection.proposeSettings(settings),
    );
    this.element = element(
      "section",
      { className: "tw-sheet tw-final", ariaLabel: "Final screen", hidden: true },
      element("header", {}, this.#headline, this.#caption),
      element("div", {}, this.#roster.element, this.#settings.element),
      element("footer", {}, this.#status, this.#again, this.#watch, this.#undo),
    );
  }

  /** `hud` and `rows` are the finished world's. One who was away at the end has neither. */
  show(outcome: MatchOutcome, hud: Hud, rows: readonly Row[] | undefined, colorOf: ColorOf): void {
    const { connection: { presence, closed, players } } = this.#visitor;
    if (outcome !== this.#outcome) {
      this.#outcome = outcome;
      this.#names.clear();
      this.#seats = players.map(({ seat }) => seat).filter((seat) => seat >= 0);
      for (const { seat, name } of presence?.people ?? []) this.#names.set(seat ?? -1, name);
    }
    const nameOf = (seat: number): string =>
      this.#names.get(seat) ?? outcome.players.find((it) => it.seat === seat)?.name ?? "Someone";
    const winner = hud.winner === undefined ? guessWinner(outcome) : hud.winner;
    const headline = headlineOf(winner, outcome.players, { seats: this.#seats, nameOf });
    // A page from before `winner` says who won in its banner, but that may be of the last round.
    setText(this.#headline, headline ?? hud.banner ?? "The match is over");
    setText(this.#caption, rows ? hud.heading ?? "" : "The match ended while you were away.");

    const winners = winningSeats(winner, outcome.players);
    const listed = rows ?? outcome.players.map(({ seat, team }): Row => {
      return { seat, name: nameOf(seat), color: colorOf(team), tags: tagsOf(seat, presence) };
    });
    const rematch = closed ? undefined : presence?.rematch;
    this.#roster.show(listed.map((row) => {
      const person = rematch && presence!.people.find((it) => it.seat === row.seat);
      const tags = [...winners.includes(row.seat) ? ["won"] : [], ...row.tags];
      if (person?.isHost && rematch!.hostMaySet.length > 0) tags.push("host");
      return { ...row, tags, isSet: person && (person.wantsRematch || person.isBot) };
    }));
    this.#showRematch();
  }

  #showRematch(): void {
    const { connection: { presence, closed, seat }, afterwards, next } = this.#visitor;
    const rematch = closed ? undefined : presence?.rematch, isWatching = seat === undefined;
    const own = presence?.people.filter((it) => it.isYou) ?? [];
    const hasAgreed = afterwards !== undefined || (!!rematch && own.some((it) => it.wantsRematch));
    const isSettled = rematch?.isStarting || next !== undefined;
    const isHost = !isSettled && own.some((it) => it.isHost);
    this.#settings.show(rematch?.settings ?? {}, isHost ? rematch?.hostMaySet ?? [] : []);
    setText(this.#again, isWatching ? "Take a seat" : "Play again");
    setShown(this.#again, !hasAgreed && !isSettled);
    setShown(this.#watch, !hasAgreed && !isSettled && isWatching && !rematch);
    setShown(this.#undo, hasAgreed && !isSettled);
    setText(this.#status, this.#statusText());
  }

  #statusText(): string {
    const { connection: { presence, closed, seat }, afterwards } = this.#visitor;
    const rematch = closed ? undefined : presence?.rematch;
    if (afterwards || rematch?.isStarting) return "The next match is about to begin.";
    if (!rematch) return "";
    if (rematch.startsInMs === undefined) {
      return seat === undefined ? "You will see the next match too." : "Another match?";
    }
    const asked = presence!.people.filter((it) => it.seat !== undefined && !it.isBot);
    const agreed = asked.filter((it) => it.wantsRematch).length;
    const seconds = Math.max(Math.ceil(rematch.startsInMs / 1000), 0);
    return `${agreed} of ${asked.length} agreed. The next match starts in ${seconds} s.`;
  }

  #takeBack(): void {
    const visitor = this.#visitor;
    if (visitor.afterwards) visitor.stay();
    else visitor.connection.wantRematch(false);
  }
}

type ColorOf = (team: string | undefined) => string | undefined;
