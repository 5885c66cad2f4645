import type { Game, Schema } from "../../engine/game/contract.ts";
import type { DataOf } from "../../net/client/entities.ts";
import { connect } from "../../net/connect/connect.ts";
import type { Connection, ConnectOptions } from "../../net/connect/connection.ts";
import { ROOM_NAME } from "../../net/protocol/join.ts";
import { addStyle, button, element, THEME } from "../parts/dom.ts";
import { startFrameLoop } from "../parts/frame_loop.ts";
import { isForBrowser } from "../parts/keys.ts";
import { Stage } from "../parts/stage.ts";
import { ReplayViewer } from "../replay/replay_viewer.ts";
import { isViewerFrame, receiveReplays } from "../replay/viewer_frame.ts";
import { dropOptions, keepVisit, optionsOf, readVisit } from "./address.ts";
import { checkOptions } from "./check_options.ts";
import { guessControls, guessMoves } from "./guesses.ts";
import { type Notice, noticeOf } from "./notices.ts";
import { isBrowserNewEnough, tooOld } from "./old_browser.ts";
import type { Page, PageOptions, Scene } from "./page.ts";
import { type AnyOptions, Picture } from "./picture.ts";
import { Screen } from "./screen.ts";
import { runShortcut } from "./shortcuts.ts";
import { SidePanels } from "./side_panels.ts";
import { Steering } from "./steering.ts";
import { STYLE } from "./style.ts";
import { Toolbar } from "./toolbar.ts";
import type { Visit } from "./visit.ts";
import { Visitor } from "./visitor.ts";

/** Text is rewritten this often: no eye needs more, and each change costs a layout. */
const TEXT_MS = 100;

/**
 * Fills the window with a game, and joins a match on the server that the page came from. The game
 * says what to draw and what the controls mean. The page brings the rest: a lobby, a scoreboard,
 * a final screen, invitations, spectating, the network panel, an inspector and a replay viewer.
 * In a browser that is too old it tells the visitor so, and throws. An unknown option is an error
 * in a game of plain numbers, and a warning in any other.
 *
 * ```ts ignore
 * import { openPage } from "@tickwire/tickwire/browser";
 * import tug from "./game.ts";
 *
 * openPage(tug, {
 *   input: ({ move }) => ({ pull: move.x }),
 *   entities: ({ state }) => [{ key: "knot", position: state.knot, data: { size: 0.5 } }],
 *   draw: ({ stage, entities }) => entities.forEach((it) => stage.circle(it, it.data.size, "gold")),
 * });
 * ```
 */
export function openPage<
  T extends Schema,
  D = undefined,
  B extends string = never,
  const E = unknown,
>(
  game: Game<T>,
  options: PageOptions<T, DataOf<E, D>, B, E> = {},
): Page<T, DataOf<E, D>> {
  if (!isBrowserNewEnough()) throw new Error(document.body.textContent = tooOld());
  const page = new OpenPage(game, options as unknown as AnyOptions);
  Object.assign(globalThis, { tickwire: page });
  return page as unknown as Page<T, DataOf<E, D>>;
}

class OpenPage implements Page<Schema, unknown> {
  readonly #game: Game;
  readonly #options: AnyOptions;
  /** Whether it is in another page's frame, to show that page's replays and join nothing. */
  readonly #isFramed = isViewerFrame();
  readonly #stage = new Stage(element("canvas", { role: "img", ariaLabel: "The game" }));
  readonly #surface = element("main", {}, this.#stage.canvas);
  readonly #root = element("div", { className: "tw tw-page" });
  readonly #panels = new SidePanels(this.#root);
  readonly #steering: Steering;
  readonly #visitor: Visitor;
  readonly #viewer: ReplayViewer;
  readonly #screen: Screen;
  readonly #toolbar: Toolbar;
  /** The connection that is shown, or that waits behind a replay. */
  #match: { readonly connection: Connection; readonly picture: Picture } | undefined;
  #replay: Picture | undefined;
  /** Why the options in the page's address cannot be used. */
  #addressMistake: string | undefined;
  #network: ConnectOptions["network"];
  #textWrittenMs = 0;

  constructor(game: Game, given: AnyOptions) {
    checkOptions(given, game.schema.numbers === "plain");
    document.title = given.title ?? game.name;
    this.#game = game;
    const options = this.#options = given.input ? given : { ...guessControls(game), ...given };
    this.#root.classList.toggle("tw-rooted", !given.input && guessMoves(game).length === 0);
    const steering = this.#steering = new Steering(this.#surface, options, {
      visitor: () => this.#visitor,
      scene: () => this.#matchPicture?.scene,
    });
    const visitor = this.#visitor = new Visitor(readVisit(options.connect), {
      connect: (visit) => this.#connect(visit),
      keep: keepVisit,
    });
    this.#viewer = new ReplayViewer(game, () => this.#showReplay());
    this.#screen = new Screen(game, options, { visitor, steering });
    this.#toolbar = new Toolbar(document.title, {
      ...{ visitor, rooms: this.#screen.rooms },
      openReplay: (file) => this.#viewer.open(file),
      closeReplay: () => this.#closeReplay(),
      togglePanel: (name) => this.#panels.toggle(name),
    });
    // After the sampler, which marks the keys that are the game's.
    addEventListener("keydown", (event) => this.#pressKey(event));
    this.#layOut();
    if (this.#isFramed) {
      this.#panels.showReplay(undefined);
      receiveReplays((file) => this.#viewer.open(new Blob([file as BlobPart])));
    } else {
      // A hidden tab draws no frames, and its visitor must still keep up with the room.
      setInterval(() => document.hidden && visitor.update(performance.now()), TEXT_MS);
    }
    startFrameLoop({ update: (nowMs) => this.#update(nowMs) }, (nowMs) => this.#draw(nowMs));
  }

  get connection(): Connection {
    return this.#visitor.connection;
  }

  get scene(): Scene<Schema, unknown> | undefined {
    return this.#picture?.scene;
  }

  addButton(label: string, onClick: () => void): HTMLButtonElement {
    return this.#screen.scoreboard.buttons.appendChild(button(label, onClick));
  }

  /** The connection, unless a replay is shown in its place. */
  get #live(): Connection | undefined {
    return this.#viewer.isOpen || this.#isFramed ? undefined : this.connection;
  }

  get #picture(): Picture | undefined {
    return this.#live ? this.#matchPicture : this.#replay;
  }

  /** There is none from the visitor's move to another connection until the next update. */
  get #matchPicture(): Picture | undefined {
    return this.#match?.connection === this.connection ? this.#match.picture : undefined;
  }

  #layOut(): void {
    const root = this.#root, [warning, scores, help] = this.#screen.surround;
    addStyle(THEME);
    addStyle(STYLE);
    this.#surface.append(this.#screen.overlay);
    if (!this.#isFramed) root.append(this.#toolbar.element);
    root.append(warning, scores, this.#surface, help, this.#viewer.element);
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      const file = event.dataTransfer?.files[0];
      if (file) this.#viewer.open(file);
    };
    document.body.append(root);
  }

  /** An address with a mistake in it joins nothing, and the card says what the mistake is. */
  #connect(visit: Visit): Connection {
    const game = this.#game, { companions } = this.#steering;
    if (this.#isFramed || !ROOM_NAME.test(visit.room ?? "any")) return idleConnection(game);
    const options = optionsOf(visit, game.name, this.#options.connect);
    const party = companions.length > 0 ? companions : options.locals;
    try {
      const connection = connect(game, {
        ...options,
        locals: visit.isWatching ? undefined : party,
      });
      this.#network = options.network;
      return connection;
    } catch (error) {
      this.#addressMistake = (error as Error).message;
      return idleConnection(game);
    }
  }

  #follow(connection: Connection): void {
    const stopListening = connection.on("fault", ({ tick, error }) => {
      console.error(`The game's step threw on tick ${tick}. Later faults are not shown.`, error);
      stopListening();
    });
    this.#match?.picture.hide(this.#stage);
    this.#match = { connection, picture: new Picture(this.#game, connection, this.#options) };
    this.#panels.showConnection(connection, this.#network);
  }

  /** The match goes on behind it, and the visitor's players stand still. */
  #showReplay(): void {
    const { player, element } = this.#viewer;
    this.#steering.rest();
    this.#match?.picture.hide(this.#stage);
    this.#screen.rooms.close();
    this.#panels.showReplay(player);
    this.#replay = player && new Picture(this.#game, player, this.#options);
    // The parent has the toolbar.
    if (this.#isFramed) element.querySelector("footer")?.append(this.#toolbar.inspect);
  }

  #closeReplay(): void {
    this.#viewer.close();
    this.#panels.closeReplay();
    this.#replay = undefined;
  }

  /** While the visitor has a seat, a key that the game has bound is the game's alone. */
  #pressKey(event: KeyboardEvent): void {
    const isForGame = event.defaultPrevented && this.#live?.seat !== undefined;
    if (isForGame || isForBrowser(event)) return;
    const isShortcut = runShortcut(event, {
      toggleInspector: () => this.#panels.toggle("inspector"),
      scrubber: this.#panels.scrubber,
      replay: this.#viewer.player,
    });
    if (isShortcut) event.preventDefault();
  }

  #update(nowMs: number): void {
    this.#viewer.update(nowMs);
    if (this.#isFramed) return;
    this.#visitor.update(nowMs);
    if (!this.#matchPicture) this.#follow(this.connection);
    this.#steering.update();
    this.#visitor.next?.connection.update();
    this.connection.update();
    // Between two matches there is no world, and the last scene's is no longer the game's.
    if (!this.connection.world && this.#live) this.#picture?.hide(this.#stage);
  }

  #draw(nowMs: number): void {
    // Before the game's own drawing, which may throw on every frame.
    if (nowMs - this.#textWrittenMs >= TEXT_MS) {
      this.#textWrittenMs = nowMs;
      this.#writeText(nowMs);
    }
    this.#picture?.draw(this.#stage, nowMs, this.#panels.overlays);
    this.#panels.update(nowMs);
  }

  #writeText(nowMs: number): void {
    const picture = this.#picture, live = this.#live, openPanel = this.#panels.shown;
    this.#toolbar.show({ showsReplay: !live, openPanel, canInspect: picture !== undefined });
    const states = {
      ...this.#screen.show({ picture, live, notice: this.#notice(nowMs) }),
      beside: openPanel !== undefined,
      inspecting: openPanel === "inspector",
    };
    for (const [state, isOn] of Object.entries(states)) {
      this.#root.classList.toggle(`tw-${state}`, isOn);
    }
  }

  #notice(nowMs: number): Notice | undefined {
    const { failure } = this.#viewer;
    if (failure !== undefined) {
      const actions = [{ label: "Close", run: () => this.#viewer.dismissFailure() }];
      return { title: "This replay cannot be played", text: failure, actions };
    }
    return this.#live && noticeOf(this.#visitor, {
      ...{ nowMs, mistake: this.#addressMistake, dropOptions },
      reload: () => location.reload(),
      goBack: document.referrer && history.length > 1 ? () => history.back() : undefined,
      askForCode: () => this.#screen.rooms.open("code"),
    });
  }
}

/** A connection that has joined nothing and never will, since a game's page always has one. */
function idleConnection(game: Game): Connection {
  const idle = connect(game, { resume: false, manual: true });
  idle.disconnect();
  return idle;
}
