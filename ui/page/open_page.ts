import type { Game, Schema } from "../../engine/game/contract.ts";
import { ReplayError } from "../../net/record/error.ts";
import { connect } from "../../net/connect/connect.ts";
import type { Connection, ConnectOptions } from "../../net/connect/connection.ts";
import { addStyle, button, element, setText, THEME } from "../parts/dom.ts";
import { startFrameLoop } from "../parts/frame_loop.ts";
import { type Hands, InputSampler } from "../parts/input_sampler.ts";
import { NetworkPanel } from "../parts/network_panel.ts";
import { Stage } from "../parts/stage.ts";
import { isViewerFrame, receiveReplays } from "../replay/viewer_frame.ts";
import { guessControls } from "./guesses.ts";
import type { Page, PageOptions, Scene } from "./page.ts";
import { type AnyOptions, Picture } from "./picture.ts";
import { ReplayBar } from "./replay_bar.ts";
import { ReplayPlayer } from "./replay_player.ts";
import { Scoreboard } from "./scoreboard.ts";
import { type Notice, noticeOf, StatusCard } from "./status_card.ts";
import { STYLE } from "./style.ts";
import { Toolbar } from "./toolbar.ts";
import { rememberName, setParameter, visitOptions } from "./visit.ts";

/** Text is rewritten this often: no eye needs more, and each change costs a layout. */
const TEXT_MS = 100;

/**
 * Fills the window with a game, and joins a match on the server that the page came from. The game
 * says what to draw and what the controls mean. The page brings the rest: a scoreboard, the states
 * of the connection, invitations, spectating, the network panel and a replay viewer.
 *
 * ```ts ignore
 * import { openPage } from "@tickwire/tickwire/browser";
 * import tug from "./game.ts";
 *
 * openPage(tug, {
 *   input: ({ move }) => ({ pull: move.x }),
 *   entities: (world, add) => add({ key: "knot", position: world.state.knot }),
 *   draw: ({ stage, entities }) => entities.forEach((it) => stage.circle(it, 0.5, "gold")),
 * });
 * ```
 */
export function openPage<T extends Schema, D = undefined, B extends string = never>(
  game: Game<T>,
  options: PageOptions<T, D, B> = {},
): Page<T, D> {
  const page = new OpenPage(game, options as unknown as AnyOptions);
  Object.assign(globalThis, { tickwire: page });
  return page as unknown as Page<T, D>;
}

class OpenPage implements Page<Schema, unknown> {
  connection!: Connection;
  readonly #game: Game;
  readonly #options: AnyOptions;
  readonly #stage = new Stage(element("canvas"));
  readonly #scoreboard = new Scoreboard();
  readonly #card = new StatusCard();
  readonly #surface = element("main", {}, this.#stage.canvas, this.#scoreboard.banner);
  readonly #root = element("div", { className: "tw tw-page" });
  readonly #toolbar: Toolbar;
  readonly #sampler: InputSampler<string>;
  #panel: NetworkPanel | undefined;
  #picture: Picture | undefined;
  #replay: ReplayBar | undefined;
  /** Why a replay cannot be shown, or the address cannot be used. */
  #failure: Notice | undefined;
  #isWatching = false;
  #isPanelOpen = matchMedia("(min-width: 1100px)").matches;
  #textMs = 0;

  constructor(game: Game, options: AnyOptions) {
    const title = document.title = options.title ?? game.name, root = this.#root;
    this.#game = game;
    this.#options = options.input ? options : { ...guessControls(game), ...options };
    this.#toolbar = new Toolbar(title, {
      rename: (name) => this.#rename(name),
      switchRole: () => this.#switchRole(),
      openReplay: (file) => this.#openReplay(file),
      togglePanel: () => this.#isPanelOpen = !this.#isPanelOpen,
    });
    this.#sampler = new InputSampler(this.#surface, this.#options, (hands) => this.#steer(hands));
    addStyle(THEME);
    addStyle(STYLE);
    this.#surface.append(this.#card.element);
    root.append(this.#toolbar.element, this.#scoreboard.element, this.#surface);
    root.ondragover = (event) => event.preventDefault();
    root.ondrop = (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files[0]) this.#openReplay(event.dataTransfer.files[0]);
    };
    document.body.append(root);
    this.#join();
    if (isViewerFrame()) receiveReplays((bytes) => this.#play(bytes));
    startFrameLoop({ update: (nowMs) => this.#update(nowMs) }, (nowMs) => this.#draw(nowMs));
  }

  get scene(): Scene<Schema, unknown> | undefined {
    return this.#picture?.scene;
  }

  addButton(label: string, onClick: () => void): HTMLButtonElement {
    return this.#scoreboard.buttons.appendChild(button(label, onClick));
  }

  #join(): void {
    const options = visitOptions(this.#options.connect);
    this.connection = this.#connect(options);
    const stopListening = this.connection.on("fault", ({ tick, error }) => {
      console.error(`The game's step threw on tick ${tick}. Later faults are not shown.`, error);
      stopListening();
    });
    this.#isWatching = options.spectate ?? false;
    this.#panel?.element.remove();
    this.#panel = new NetworkPanel(this.connection, this.#failure ? {} : options.network);
    this.#root.append(this.#panel.element);
    this.#show(undefined);
  }

  /** An address with a mistake in it joins nothing, and the card says what the mistake is. */
  #connect(options: ConnectOptions): Connection {
    if (isViewerFrame()) return this.#idle();
    try {
      this.#failure = undefined;
      return connect(this.#game, options);
    } catch (error) {
      const action = ["Join without it", () => location.search = ""] as const;
      this.#failure = {
        title: "This address has a mistake",
        detail: (error as Error).message,
        action,
      };
      return this.#idle();
    }
  }

  #idle(): Connection {
    const idle = connect(this.#game, { resume: false, manual: true });
    idle.disconnect();
    return idle;
  }

  /** Shows a replay, or else the connection. */
  #show(replay: ReplayBar | undefined): void {
    this.#replay?.element.remove();
    this.#picture?.element.remove();
    this.#replay = replay;
    this.#picture = new Picture(this.#game, replay?.player ?? this.connection, this.#options);
    this.#scoreboard.element.append(this.#picture.element);
    if (replay) this.#root.append(replay.element);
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
    const { connection } = this;
    if (!this.#replay) {
      setParameter("spectate", this.#isWatching ? undefined : connection.room ?? "");
      if (this.#isWatching) connection.leave();
      else connection.disconnect();
    }
    this.#join();
  }

  async #openReplay(file: File): Promise<void> {
    this.#play(new Uint8Array(await file.arrayBuffer()));
  }

  #play(bytes: Uint8Array): void {
    this.#attempt(() => {
      this.#show(new ReplayBar(new ReplayPlayer(bytes, this.#game)));
      this.#failure = undefined;
      this.connection.disconnect();
    });
  }

  /** Runs something that a bad replay would make throw. */
  #attempt(act: () => void): void {
    try {
      act();
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      if (this.#replay) this.#replay.player.isPaused = true;
      const action = ["Close", () => this.#failure = undefined] as const;
      this.#failure = { title: "This replay cannot be played", detail: error.message, action };
    }
  }

  #steer(hands: Hands): void {
    const { scene } = this, { input, help } = this.#options;
    const isPlaying = scene?.seat !== undefined;
    this.#root.classList.toggle("tw-playing", isPlaying);
    setText(this.#scoreboard.help, isPlaying && help?.[hands.device] || "");
    if (isPlaying) this.connection.setInput(input!(hands, scene));
  }

  #update(nowMs: number): void {
    this.#sampler.poll();
    if (this.#replay) this.#attempt(() => this.#replay!.update(nowMs));
    else this.connection.update();
  }

  #draw(nowMs: number): void {
    const panel = this.#panel!, live = this.#replay ? undefined : this.connection;
    this.#picture!.draw(this.#stage, nowMs, panel.showsGhost);
    panel.element.hidden = !live || !this.#isPanelOpen;
    panel.update(nowMs);
    if (nowMs - this.#textMs < TEXT_MS) return;
    this.#textMs = nowMs;
    const { scene } = this;
    if (scene) this.#scoreboard.show(this.#options.hud?.(scene) ?? {}, scene.world, scene.seat);
    this.#toolbar.show(live, this.#isWatching, this.#isPanelOpen);
    this.#card.show(this.#failure ?? (live && noticeOf(live, () => this.#join())));
  }
}
