import type { Definition } from "../../engine/game/definition.ts";
import { button, element, setText } from "../parts/dom.ts";
import { setShown } from "./changes.ts";
import { Roster } from "./roster.ts";
import { SettingsForm } from "./settings_form.ts";
import type { Standings } from "./standings.ts";
import type { Visitor } from "./visitor.ts";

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

  show({ headline, caption, rows }: Pick<Standings, "headline" | "caption" | "rows">): void {
    setText(this.#headline, headline);
    setText(this.#caption, caption);
    this.#roster.show(rows);
    this.#showRematch(rows.some(({ tags }) => tags.includes("you") && !tags.includes("new")));
  }

  #showRematch(hasPlayed: boolean): void {
    const { connection: { presence, seat }, rematch, afterwards, next } = this.#visitor;
    const isWatching = seat === undefined;
    const own = presence?.people.filter((it) => it.isYou) ?? [];
    const hasAgreed = afterwards !== undefined || (!!rematch && own.some((it) => it.wantsRematch));
    const isSettled = rematch?.isStarting || next !== undefined;
    const isHost = !isSettled && own.some((it) => it.isHost);
    this.#settings.show(rematch?.settings ?? {}, isHost ? rematch?.hostMaySet ?? [] : []);
    setText(this.#again, hasPlayed ? "Play again" : "Play the next match");
    setShown(this.#again, !hasAgreed && !isSettled);
    setShown(this.#watch, !hasAgreed && !isSettled && isWatching && !rematch);
    setShown(this.#undo, hasAgreed && !isSettled);
    setText(this.#status, this.#statusText());
  }

  #statusText(): string {
    const { connection: { presence, seat }, rematch, afterwards } = this.#visitor;
    if (afterwards || rematch?.isStarting) return "The next match is about to begin.";
    if (!rematch) return "";
    if (rematch.startsInMs === undefined) {
      return seat === undefined ? "You will see the next match too." : "Another match?";
    }
    const asked = presence!.people.filter((it) => it.seat !== undefined && !it.isBot);
    const agreed = asked.filter((it) => it.wantsRematch).length;
    const seconds = Math.max(Math.ceil(rematch.startsInMs / 1000), 0);
    return `${agreed} of ${asked.length} agreed. Next match in ${seconds} s.`;
  }

  #takeBack(): void {
    const visitor = this.#visitor;
    if (visitor.afterwards) visitor.stay();
    else visitor.connection.wantRematch(false);
  }
}
