import type { Client } from "../../net/client/client.ts";
import type { Connection } from "../../net/connect/connection.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { Inspector } from "../inspector/inspector.ts";
import { LiveScrubber } from "../inspector/live_scrubber.ts";
import type { Scrubber } from "../inspector/scrubber.ts";
import { NetworkPanel } from "../parts/network_panel.ts";
import { setShown } from "./changes.ts";
import type { Overlays } from "./picture.ts";
import { readStored, writeStored } from "./storage.ts";

/** The panels that take turns beside the picture. */
export type PanelName = "network" | "inspector";

/** In the tab's storage, so that the inspector is still open after a reload. */
const INSPECTOR_KEY = "tickwire.inspector";
const HAS_ROOM_FOR_PANEL = "(min-width: 1100px)";

/** The network panel and the inspector: which is open, and what it looks at. */
export class SidePanels {
  readonly #parent: HTMLElement;
  #open: PanelName | undefined;
  #connection: Connection | undefined;
  #network: NetworkPanel | undefined;
  /** Made when it is first opened. */
  #inspector: Inspector | undefined;
  /** There only while the inspector is open on live play. */
  #history: LiveScrubber | undefined;
  #replay: Scrubber | undefined;
  #showsReplay = false;

  constructor(parent: HTMLElement) {
    this.#parent = parent;
    if (readStored("sessionStorage", INSPECTOR_KEY) === "open") this.#open = "inspector";
    else if (matchMedia(HAS_ROOM_FOR_PANEL).matches) this.#open = "network";
  }

  /** The panel that is open and has something to show. */
  get shown(): PanelName | undefined {
    const hasSubject = this.#open === "network" ? !this.#showsReplay : this.scrubber;
    return hasSubject ? this.#open : undefined;
  }

  /** What can be paused and stepped: a replay always, and live play in the open inspector. */
  get scrubber(): Scrubber | undefined {
    return this.#replay ?? this.#history;
  }

  /** What the open panel wants drawn over the game, or in its place. */
  get overlays(): Overlays {
    const held = this.#history?.isPaused ? this.#history.read() : undefined;
    const physics = this.#open === "inspector" && this.#inspector?.showsPhysics;
    if (held) {
      const still = held.confirmed.world, predicted = held.predicted?.world;
      return { physics, still, ghost: predicted?.hash() === still.hash() ? undefined : predicted };
    }
    const showsGhost = this.#network?.showsGhost && !this.#showsReplay;
    return { physics, ghost: showsGhost ? this.#connection?.confirmed : undefined };
  }

  toggle(name: PanelName): void {
    this.#open = this.#open === name ? undefined : name;
    writeStored("sessionStorage", INSPECTOR_KEY, this.#open === "inspector" ? "open" : "closed");
    this.#attachInspector();
  }

  /** Looks at live play. `network` is the simulated link that the first was opened with. */
  showConnection(connection: Connection, network: Network | undefined): void {
    if (!this.#network) this.#network = new NetworkPanel(connection, network);
    else this.#network.follow(connection);
    this.#connection = connection;
    this.#parent.append(this.#network.element);
    if (!this.#showsReplay) this.#attachInspector();
  }

  /** Looks at a replay, or at nothing while another build plays it. */
  showReplay(replay: Scrubber | undefined): void {
    this.#showsReplay = true;
    this.#replay = replay;
    this.#attachInspector();
  }

  /** Goes back to live play. */
  closeReplay(): void {
    this.#showsReplay = false;
    this.#replay = undefined;
    this.#attachInspector();
  }

  update(nowMs: number): void {
    const { scrubber } = this;
    if (this.#network) setShown(this.#network.element, this.shown === "network");
    this.#network?.update(nowMs);
    if (this.#open === "inspector" && scrubber) {
      this.#inspector!.update(scrubber, scrubber === this.#history, nowMs);
    }
  }

  #attachInspector(): void {
    this.#history?.close();
    this.#history = undefined;
    this.#inspector?.clear();
    this.#inspector?.element.remove();
    if (this.#open !== "inspector") return;
    // Every connection is a client, of which the public type shows only a part.
    const client = this.#connection as Client | undefined;
    if (client && !this.#showsReplay) this.#history = new LiveScrubber(client);
    this.#inspector ??= new Inspector();
    if (this.scrubber) this.#parent.append(this.#inspector.element);
  }
}
