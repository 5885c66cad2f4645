import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setPressed, setText } from "../parts/dom.ts";
import type { PanelName } from "./side_panels.ts";
import { invitation } from "./visit.ts";

const COPIED_MS = 2000;

/** What the toolbar's controls do. */
export interface ToolbarActions {
  rename(name: string): void;
  /** From playing to watching, or from anything else to playing. */
  switchRole(): void;
  openReplay(file: File): void;
  togglePanel(name: PanelName): void;
}

/** What the toolbar shows. */
export interface ToolbarState {
  /** `undefined` while a replay is shown. */
  readonly connection: Connection | undefined;
  readonly isWatching: boolean;
  readonly openPanel: PanelName | undefined;
  /** False while another build shows a replay, with an inspector of its own. */
  readonly canInspect: boolean;
}

/** The bar along the top of the page. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly inspect: HTMLButtonElement;
  readonly #summary = element("span");
  readonly #name = element("input", { type: "text", maxLength: 32, ariaLabel: "Your name" });
  readonly #invite = button("Invite", () => this.#share());
  readonly #role: HTMLButtonElement;
  readonly #network: HTMLButtonElement;
  #room: string | undefined;

  constructor(title: string, actions: ToolbarActions) {
    const name = this.#name, file = element("input", { type: "file", accept: ".replay" });
    name.placeholder = "Your name";
    name.title = "Your name. A new one takes a new seat.";
    name.onchange = () => {
      if (name.value.trim()) actions.rename(name.value.trim());
    };
    name.onkeydown = ({ key }) => {
      if (key === "Enter") name.blur();
    };
    file.hidden = true;
    file.onchange = () => {
      if (file.files?.[0]) actions.openReplay(file.files[0]);
      // Or the same file could not be chosen twice running.
      file.value = "";
    };
    this.#role = button("Watch", actions.switchRole);
    this.#network = button("Network", () => actions.togglePanel("network"));
    this.inspect = button("Inspect", () => actions.togglePanel("inspector"));
    this.element = element(
      "header",
      { className: "tw-bar" },
      element("h1", {}, title),
      this.#summary,
      name,
      this.#invite,
      this.#role,
      button("Replay", () => file.click()),
      this.#network,
      this.inspect,
      file,
    );
  }

  show({ connection, isWatching, openPanel, canInspect }: ToolbarState): void {
    const { room, seat, world } = connection ?? {};
    const otherRole = isWatching ? "Play" : "Watch";
    setText(this.#summary, connection ? summaryOf(connection, isWatching) : "Replay");
    setText(this.#role, connection ? otherRole : "Back to the match");
    this.#room = room;
    for (const control of [this.#name, this.#invite, this.#network]) control.hidden = !connection;
    this.#invite.disabled = !room;
    this.inspect.hidden = !canInspect;
    setPressed(this.#network, openPanel === "network");
    setPressed(this.inspect, openPanel === "inspector");
    const name = seat === undefined ? undefined : world?.players.at(seat)?.name;
    if (name !== undefined && document.activeElement !== this.#name) this.#name.value = name;
  }

  async #share(): Promise<void> {
    const link = invitation(this.#room!);
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // There is no clipboard over plain HTTP.
      prompt("Send this link to a friend:", link);
      return;
    }
    setText(this.#invite, "Link copied");
    setTimeout(() => setText(this.#invite, "Invite"), COPIED_MS);
  }
}

function summaryOf({ status, room, transport, network }: Connection, isWatching: boolean): string {
  if (status !== "live") return "";
  const link = `Room ${room} · ${transport} · ${Math.round(network.roundTripMs)} ms`;
  return isWatching ? `Watching · ${link}` : link;
}
