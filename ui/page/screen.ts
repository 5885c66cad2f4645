import type { Game, Schema } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Connection } from "../../net/connect/connection.ts";
import type { MatchOutcome } from "../../net/protocol/join.ts";
import { element, setText } from "../parts/dom.ts";
import { setShown } from "./changes.ts";
import { FinalScreen } from "./final_screen.ts";
import { HelpBar } from "./help_bar.ts";
import { Lobby } from "./lobby.ts";
import { type Notice, warningOf } from "./notices.ts";
import type { Scene } from "./page.ts";
import { type Row, rowsOf, spectatorsOf } from "./people.ts";
import type { AnyOptions, Picture } from "./picture.ts";
import { RoomMenu } from "./room_menu.ts";
import { Scoreboard } from "./scoreboard.ts";
import { Standings, type Verdict } from "./standings.ts";
import { describeState } from "./state_text.ts";
import { StateView } from "./state_view.ts";
import { StatusCard } from "./status_card.ts";
import type { Steering } from "./steering.ts";
import type { Visitor } from "./visitor.ts";
import { headlineOf } from "./winner.ts";

/** For teams whose names are not colours', in the order of `room.teams`. */
const TEAM_COLORS = ["#ff6b6b", "#5cc8ff", "#ffd166", "#7ee787", "#c792ea", "#ff9f5a", "#5eead4"];

/** What there is to write about. */
export interface Moment {
  readonly picture: Picture | undefined;
  /** `undefined` while a replay is shown. */
  readonly live: Connection | undefined;
  readonly notice: Notice | undefined;
}

/** All that is written beside and over the picture, and which of it shows when. */
export class Screen {
  readonly rooms: RoomMenu;
  readonly scoreboard: Scoreboard;
  /** What lies over the picture, in one column so that nothing lies over anything else. */
  readonly overlay: HTMLElement;
  /** What stands round it. */
  readonly surround: readonly HTMLElement[];
  readonly #game: Game;
  readonly #options: AnyOptions;
  readonly #lobby: Lobby;
  readonly #final: FinalScreen;
  readonly #help: HelpBar;
  readonly #card = new StatusCard();
  readonly #state = new StateView();
  readonly #stateText = element("pre");
  readonly #warning = element("p", { className: "tw-warning", role: "alert" });
  readonly #teams: readonly string[];
  #standings: Standings | undefined;

  constructor(game: Game, options: AnyOptions, page: { visitor: Visitor; steering: Steering }) {
    const { visitor, steering } = page, { schema } = rulesOf(game);
    this.#game = game;
    this.#options = options;
    this.#teams = schema.room?.teams ?? [];
    this.rooms = new RoomMenu(visitor);
    this.#lobby = new Lobby(schema, {
      play: () => visitor.takeRole("play"),
      colorOf: this.#colorOf,
      inviteButton: (label) => this.rooms.inviteButton(label),
    });
    this.#final = new FinalScreen(schema, visitor, options.settingLabels);
    this.#help = new HelpBar(options, steering);
    this.scoreboard = new Scoreboard(this.#lobby.element);
    this.scoreboard.element.append(this.#stateText);
    this.surround = [this.#warning, this.scoreboard.element, this.#help.element];
    this.overlay = element(
      "div",
      { className: "tw-over" },
      ...[this.#card.element, this.scoreboard.banner, this.#state.element],
      ...[this.#final.element, this.rooms.element],
    );
  }

  /** Writes it all, and gives the states of the page that its layout depends on. */
  show({ picture, live, notice }: Moment): Record<string, boolean> {
    const outcome = live?.room === undefined ? undefined : live.outcome, presence = live?.presence;
    // One who was away at the end still has the world in which the link broke.
    const isStale = outcome !== undefined && picture?.scene?.world.phase !== "finished";
    const scene = isStale ? undefined : picture?.scene;
    const { hud, rows } = scene && !outcome ? this.#judge(scene, live) : { hud: {}, rows: [] };
    const { isOpen } = this.rooms, isLobby = !!live && scene?.world.phase === "lobby";
    const isFinal = !!outcome, isBlocked = !!notice && !notice.isAside && !isFinal;
    const isPlaying = scene?.seat !== undefined && !isFinal;

    this.scoreboard.show(hud, isLobby ? [] : rows, spectatorsOf(presence));
    setShown(this.#lobby.element, isLobby);
    if (isLobby) this.#lobby.show(live, scene.world, rows);
    setShown(this.#final.element, isFinal && !isOpen);
    if (isFinal) this.#showEnd(outcome, live!, scene);
    setShown(this.#help.element, isPlaying);
    if (isPlaying) this.#help.show(live!);
    this.#card.show(isOpen ? undefined : notice && { ...notice, isAside: !isBlocked });
    this.rooms.update();
    this.#showState(picture, scene);
    setText(this.#warning, (live && warningOf(live)) ?? "");
    const isCovered = isFinal || isBlocked || isOpen;
    const states = { playing: isPlaying, waiting: isLobby, ended: isFinal, covered: isCovered };
    return { ...states, empty: !scene && isCovered };
  }

  #judge(scene: Scene<Schema, unknown>, live: Connection | undefined): Verdict {
    const { world, nameOf } = scene, hud = this.#options.hud?.(scene) ?? {};
    const rows = rowsOf(scene, hud, live?.presence).map(this.#colored);
    if (live || world.phase !== "finished") return { hud, rows };
    // A replay has no final screen.
    const headline = headlineOf(hud.winner, [...world.players], {
      seats: [],
      nameOf: (seat) => nameOf(seat) || "Someone",
    });
    return { hud: { ...hud, banner: headline ?? hud.banner }, rows };
  }

  #showEnd(
    outcome: MatchOutcome,
    live: Connection,
    scene: Scene<Schema, unknown> | undefined,
  ): void {
    if (this.#standings?.outcome.match !== outcome.match) this.#standings = new Standings(outcome);
    const standings = this.#standings, { presence, players, closed } = live;
    standings.update({
      // The game is asked about what it has drawn, which may be a frame behind.
      world: scene?.world ?? (live.world?.phase === "finished" ? undefined : live.world),
      ...{ presence, seats: players.map(({ seat }) => seat), isClosed: !!closed },
      judge: () => this.#judge(scene!, live),
    });
    this.#final.show({ ...standings, rows: standings.rows.map(this.#colored) });
  }

  /** A game that does not draw shows its state: beside its bodies, or large if it has none. */
  #showState(picture: Picture | undefined, scene: Scene<Schema, unknown> | undefined): void {
    const text = scene && !this.#options.draw ? describeState(this.#game, scene.world) : "";
    const isLarge = text !== "" && picture!.isBlank;
    setText(this.#stateText, isLarge ? "" : text);
    this.#state.show(isLarge ? text.split("\n").slice(1) : []);
  }

  readonly #colored = (row: Row): Row => ({ ...row, color: row.color ?? this.#colorOf(row.team) });

  readonly #colorOf = (team: string | undefined): string | undefined => {
    if (team === undefined) return undefined;
    const spare = TEAM_COLORS[this.#teams.indexOf(team) % TEAM_COLORS.length];
    return this.#options.teamColors?.[team] ?? (CSS.supports("color", team) ? team : spare);
  };
}
