import type { World } from "../../engine/game/contract.ts";
import type { Definition } from "../../engine/game/definition.ts";
import type { SeatedPlayer } from "../../net/client/seated_player.ts";
import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setText } from "../parts/dom.ts";
import { setShown, watchChanges } from "./changes.ts";
import { canJoin, type Row, waitOf } from "./people.ts";
import { Roster } from "./roster.ts";
import { inWords } from "./winner.ts";

/** What the lobby needs of the page. */
export interface LobbyActions {
  play(): void;
  colorOf(team: string | undefined): string | undefined;
  /** Makes a button that copies the invitation. */
  inviteButton(label: string): HTMLButtonElement;
}

/** Who is here, on which side, and who is ready. It stands beside the picture, where they warm up. */
export class Lobby {
  readonly element: HTMLElement;
  readonly #game: Definition;
  readonly #sides: Side[];
  readonly #wait = element("p", { role: "status" });
  readonly #code = element("small");
  readonly #ready = button("I am ready", () => this.#setReady(true), "tw-main");
  readonly #unready = button("Not ready", () => this.#setReady(false));
  readonly #play: HTMLButtonElement;
  #players: readonly SeatedPlayer[] = [];

  constructor(game: Definition, { play, colorOf, inviteButton }: LobbyActions) {
    this.#game = game;
    this.#sides = (game.room?.teams ?? [undefined]).map((team) => new Side(team, colorOf(team)));
    this.#play = button("Take a seat", play, "tw-main");
    this.element = element(
      "section",
      { className: "tw-lobby", ariaLabel: "Lobby", hidden: true },
      element("header", {}, element("h2", {}, "Warming up"), this.#code),
      this.#wait,
      element("div", { className: "tw-sides" }, ...this.#sides.map((side) => side.element)),
      element("footer", {}, this.#ready, this.#unready, this.#play, inviteButton("Copy link")),
    );
  }

  show({ players, room, closed }: Connection, world: World, rows: readonly Row[]): void {
    const { minPlayers = 0, room: door, maxPlayers } = this.#game;
    const isReady = ({ seat }: { seat: number }) => world.players.at(seat)?.ready ?? false;
    const own = this.#players = players.filter(({ seat }) => seat >= 0 && world.players.at(seat));
    const isSeated = own.length > 0 && !closed;
    setText(this.#code, `Room ${room}`);
    setText(this.#wait, waitOf(world, minPlayers, rows));
    setShown(this.#ready, isSeated && !own.every(isReady));
    // A game without `room` has no way to hear it.
    setShown(this.#unready, isSeated && own.every(isReady) && door);
    const people = rows.filter(({ tags }) => !tags.includes("bot") || !this.#game.botsYield);
    setShown(this.#play, players[0].seat < 0 && people.length < maxPlayers);
    for (const side of this.#sides) {
      const { team } = side, members = rows.filter((row) => row.team === team);
      const movers = own.filter(({ seat }) =>
        isSeated && team && canJoin(world, door!, seat, team)
      );
      side.show(
        // Nobody has scored yet, but a game may put a choice, such as a hero, in the score's place.
        members.map(({ score, ...row }) => {
          return { ...row, score: typeof score === "string" ? score : "", isSet: isReady(row) };
        }),
        movers.map((player) => ({ player, number: own.length > 1 ? own.indexOf(player) + 1 : 0 })),
      );
    }
  }

  #setReady(isReady: boolean): void {
    for (const player of this.#players) player.setReady(isReady);
  }
}

/** A local player who could join a side, and their number if the screen is shared. */
interface Mover {
  readonly player: SeatedPlayer;
  readonly number: number;
}

/** One team's players, or everyone in a game without teams. */
class Side {
  readonly team: string | undefined;
  readonly element: HTMLElement;
  readonly #roster = new Roster("ready");
  readonly #buttons = element("span");
  readonly #hasChanged = watchChanges();
  #movers: readonly Mover[] = [];

  constructor(team: string | undefined, color = "") {
    this.team = team;
    const header = team && element("header", {}, element("h3", {}, inWords(team)), this.#buttons);
    this.element = element("div", {}, header ?? "", this.#roster.element);
    if (color) this.element.style.setProperty("--team", color);
  }

  show(rows: readonly Row[], movers: readonly Mover[]): void {
    const { team } = this;
    this.#roster.show(rows);
    this.#movers = movers;
    if (!this.#hasChanged(movers.map(({ number }) => number))) return;
    this.#buttons.replaceChildren(...movers.map(({ number }, i) => {
      const join = () => this.#movers[i].player.chooseTeam(team as never);
      const made = button(number ? `+ P${number}` : `Join ${team}`, join);
      if (number) made.setAttribute("aria-label", made.title = `P${number} joins ${team}`);
      return made;
    }));
  }
}
