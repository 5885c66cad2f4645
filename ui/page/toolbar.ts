import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setText } from "../parts/dom.ts";
import { invitation } from "./visit.ts";

const COPIED_MS = 2000;

/** What the toolbar's controls do. */
export interface ToolbarActions {
  rename(name: string): void;
  /** From playing to watching, or from anything else to playing. */
  switchRole(): void;
  openReplay(file: File): void;
  togglePanel(): void;
}

/** The bar along the top of the page. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly #link = element("span");
  readonly #name = element("input", { type: "text", maxLength: 32, ariaLabel: "Your name" });
  readonly #invite = button("Invite", () => this.#share());
  readonly #role: HTMLButtonElement;
  readonly #network: HTMLButtonElement;
  #room: string | undefined;

  constructor(title: string, actions: ToolbarActions) {
    const name = this.#name, file = element("input", { type: "file", accept: ".replay" });
    name.placeholder = "Your name";
    name.title = "Your name. A new one takes a new seat.";
    name.onchange = () => name.value.trim() && actions.rename(name.value.trim());
    name.onkeydown = ({ key }) => void (key === "Enter" && name.blur());
    file.hidden = true;
    file.onchange = () => {
      if (file.files?.[0]) actions.openReplay(file.files[0]);
      // Or the same file could not be chosen twice running.
      file.value = "";
    };
    this.#role = button("Watch", actions.switchRole);
    this.#network = button("Network", actions.togglePanel);
    this.element = element(
      "header",
      { className: "tw-bar" },
      element("h1", {}, title),
      this.#link,
      name,
      this.#invite,
      this.#role,
      button("Replay", () => file.click()),
      this.#network,
      file,
    );
  }

  /** `connection` is `undefined` while a replay is shown. */
  show(connection: Connection | undefined, isWatching: boolean, isPanelOpen: boolean): void {
    const { room, status, transport, network, seat, world } = connection ?? {};
    const link = `Room ${room} · ${transport} · ${Math.round(network?.roundTripMs ?? 0)} ms`;
    const role = isWatching ? "Watching · " : "";
    setText(this.#link, !connection ? "Replay" : status === "live" ? role + link : "");
    setText(this.#role, !connection ? "Back to the match" : isWatching ? "Play" : "Watch");
    this.#room = room;
    this.#invite.hidden = this.#network.hidden = this.#name.hidden = !connection;
    this.#invite.disabled = !room;
    this.#network.ariaPressed = `${isPanelOpen}`;
    const name = world?.players.at(seat ?? -1)?.name;
    if (name !== undefined && document.activeElement !== this.#name) this.#name.value = name;
  }

  async #share(): Promise<void> {
    const link = invitation(this.#room!);
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // There is no clipboard over plain HTTP.
      return void prompt("Send this link to a friend:", link);
    }
    setText(this.#invite, "Link copied");
    setTimeout(() => setText(this.#invite, "Invite"), COPIED_MS);
  }
}
