import type { Game, Schema } from "../../engine/game/contract.ts";
import type { DataOf } from "../../net/client/entities.ts";
import { connect } from "../../net/connect/connect.ts";
import type { Connection, ConnectOptions } from "../../net/connect/connection.ts";
import { addStyle, button, element, setText, THEME } from "../parts/dom.ts";
import { startFrameLoop } from "../parts/frame_loop.ts";
import { type Hands, InputSampler } from "../parts/input_sampler.ts";
import { isForBrowser } from "../parts/keys.ts";
import { Stage } from "../parts/stage.ts";
import { ReplayViewer } from "../replay/replay_viewer.ts";
import { isViewerFrame, receiveReplays } from "../replay/viewer_frame.ts";
import { bindingsOf, checkOptions } from "./check_options.ts";
import { guessControls } from "./guesses.ts";
import { isBrowserNewEnough, tooOld } from "./old_browser.ts";
import type { Page, PageOptions, Scene } from "./page.ts";
import { type AnyOptions, Picture, type Source } from "./picture.ts";
import { Scoreboard } from "./scoreboard.ts";
import { runShortcut } from "./shortcuts.ts";
import { SidePanels } from "./side_panels.ts";
import { type Notice, noticeOf, StatusCard, warningOf } from "./status_card.ts";
import { STYLE } from "./style.ts";
import { Toolbar } from "./toolbar.ts";
import { rememberName, setParameter, visitOptions } from "./visit.ts";

/** Text is rewritten this often: no eye needs more, and each change costs a layout. */
const TEXT_MS = 100;

/**
 * Fills the window with a game, and joins a match on the server that the page came from. The game
 * says what to draw and what the controls mean. The page brings the rest: a scoreboard, the states
 * of the connection, invitations, spectating, the network panel, an inspector and a replay viewer.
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
  connection!: Connection;
  readonly #game: Game;
  readonly #options: AnyOptions;
  /** Whether it is in another page's frame, to show that page's replays and join nothing. */
  readonly #isFramed = isViewerFrame();
  readonly #stage = new Stage(element("canvas"));
  readonly #scoreboard = new Scoreboard();
  readonly #card = new StatusCard();
  readonly #warning = element("p", { className: "tw-warning", role: "alert" });
  readonly #surface = element("main", {}, this.#stage.canvas, this.#scoreboard.banner);
  readonly #root = element("div", { className: "tw tw-page" });
  readonly #panels = new SidePanels(this.#root);
  readonly #viewer: ReplayViewer;
  readonly #toolbar: Toolbar;
  readonly #sampler: InputSampler<string>;
  #picture: Picture | undefined;
  /** Why the page's address cannot be used. */
  #addressMistake: string | undefined;
  #isWatching = false;
  #textWrittenMs = 0;

  constructor(game: Game, options: AnyOptions) {
    checkOptions(options, game.schema.numbers === "plain");
    document.title = options.title ?? game.name;
    this.#game = game;
    this.#options = options.input ? options : { ...guessControls(game), ...options };
    this.#viewer = new ReplayViewer(game, () => this.#showReplay());
    this.#toolbar = new Toolbar(document.title, {
      rename: (name) => this.#rename(name),
      switchRole: () => this.#switchRole(),
      openReplay: (file) => this.#viewer.open(file),
      togglePanel: (name) => this.#panels.toggle(name),
    });
    this.#sampler = new InputSampler(
      this.#surface,
      bindingsOf(this.#options),
      (hands) => this.#steer(hands),
    );
    // After the sampler, which marks the keys that are the game's.
    addEventListener("keydown", (event) => this.#pressKey(event));
    this.#layOut();
    if (this.#isFramed) {
      this.connection = idleConnection(game);
      receiveReplays((file) => this.#viewer.open(new Blob([file as BlobPart])));
    } else {
      this.#join();
    }
    startFrameLoop({ update: (nowMs) => this.#update(nowMs) }, (nowMs) => this.#draw(nowMs));
  }

  get scene(): Scene<Schema, unknown> | undefined {
    return this.#picture?.scene;
  }

  addButton(label: string, onClick: () => void): HTMLButtonElement {
    return this.#scoreboard.buttons.appendChild(button(label, onClick));
  }

  /** The connection, unless a replay has taken its place. */
  get #live(): Connection | undefined {
    return this.#viewer.isOpen || this.#isFramed ? undefined : this.connection;
  }

  #layOut(): void {
    const root = this.#root;
    addStyle(THEME);
    addStyle(STYLE);
    this.#surface.append(this.#card.element);
    if (!this.#isFramed) root.append(this.#toolbar.element);
    root.append(this.#warning, this.#scoreboard.element, this.#surface, this.#viewer.element);
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      const file = event.dataTransfer?.files[0];
      if (file) this.#viewer.open(file);
    };
    document.body.append(root);
  }

  #join(): void {
    const options = visitOptions(this.#options.connect);
    this.#viewer.close();
    this.connection = this.#connect(options);
    const stopListening = this.connection.on("fault", ({ tick, error }) => {
      console.error(`The game's step threw on tick ${tick}. Later faults are not shown.`, error);
      stopListening();
    });
    this.#isWatching = options.spectate ?? false;
    this.#panels.showConnection(this.connection, this.#addressMistake ? {} : options.network);
    this.#showPicture(this.connection);
  }

  /** An address with a mistake in it joins nothing, and the card says what the mistake is. */
  #connect(options: ConnectOptions): Connection {
    this.#addressMistake = undefined;
    try {
      return connect(this.#game, options);
    } catch (error) {
      this.#addressMistake = (error as Error).message;
      return idleConnection(this.#game);
    }
  }

  #showReplay(): void {
    const { player, element } = this.#viewer;
    this.connection.disconnect();
    this.#panels.showReplay(player);
    this.#showPicture(player);
    // The parent has the toolbar.
    if (this.#isFramed) element.querySelector("footer")?.append(this.#toolbar.inspect);
  }

  #showPicture(source: Source | undefined): void {
    this.#picture?.element.remove();
    this.#picture = source && new Picture(this.#game, source, this.#options);
    if (this.#picture) this.#scoreboard.element.append(this.#picture.element);
  }

  /** A name is given with a seat, so a new one means a new seat in the same room. */
  #rename(name: string): void {
    setParameter("name", undefined);
    rememberName(name);
    if (this.#isWatching) return;
    if (this.connection.room) setParameter("room", this.connection.room);
    this.connection.leave();
    this.#join();
  }

  #switchRole(): void {
    const live = this.#live;
    if (live && this.#isWatching) {
      setParameter("spectate", undefined);
      live.leave();
    } else if (live) {
      setParameter("spectate", live.room ?? "");
      live.disconnect();
    }
    this.#join();
  }

  #steer(hands: Hands): void {
    const { scene } = this, { input, help } = this.#options;
    const isPlaying = scene?.seat !== undefined;
    this.#root.classList.toggle("tw-playing", isPlaying);
    setText(this.#scoreboard.help, isPlaying ? help?.[hands.device] ?? "" : "");
    if (isPlaying) this.connection.setInput(input!(hands, scene));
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
    this.#sampler.poll();
    this.#viewer.update(nowMs);
    this.#live?.update();
  }

  #draw(nowMs: number): void {
    // Before the game's own drawing, which may throw on every frame.
    if (nowMs - this.#textWrittenMs >= TEXT_MS) {
      this.#textWrittenMs = nowMs;
      this.#writeText();
    }
    this.#picture?.draw(this.#stage, nowMs, this.#panels.overlays);
    this.#panels.update(nowMs);
  }

  #writeText(): void {
    const { scene } = this, live = this.#live;
    if (scene) this.#scoreboard.show(this.#options.hud?.(scene) ?? {}, scene.world, scene.seat);
    this.#toolbar.show({
      connection: live,
      isWatching: this.#isWatching,
      openPanel: this.#panels.open,
      canInspect: this.#picture !== undefined,
    });
    this.#card.show(this.#notice());
    setText(this.#warning, (live && warningOf(live)) ?? "");
  }

  #notice(): Notice | undefined {
    const { failure } = this.#viewer, live = this.#live;
    if (failure !== undefined) {
      const action = { label: "Close", run: () => this.#viewer.dismissFailure() };
      return { title: "This replay cannot be played", detail: failure, action };
    }
    if (!live) return undefined;
    if (this.#addressMistake !== undefined) {
      const action = { label: "Join without it", run: () => location.search = "" };
      return { title: "This address has a mistake", detail: this.#addressMistake, action };
    }
    return noticeOf(live, () => this.#join());
  }
}

/** A connection that has joined nothing and never will, since a game's page always has one. */
function idleConnection(game: Game): Connection {
  const idle = connect(game, { resume: false, manual: true });
  idle.disconnect();
  return idle;
}
