import type { Connection } from "../../net/connect/connection.ts";
import { button, element, setPressed, setText } from "../parts/dom.ts";
import { rememberName } from "./address.ts";
import { setShown } from "./changes.ts";
import { NameBox } from "./name_box.ts";
import type { RoomMenu } from "./room_menu.ts";
import type { PanelName } from "./side_panels.ts";
import type { Visitor } from "./visitor.ts";

/** What the toolbar's controls act on. */
export interface ToolbarTargets {
  readonly visitor: Visitor;
  readonly rooms: RoomMenu;
  openReplay(file: File): void;
  closeReplay(): void;
  togglePanel(name: PanelName): void;
}

/** What the toolbar shows. */
export interface ToolbarState {
  readonly showsReplay: boolean;
  readonly openPanel: PanelName | undefined;
  /** False while another build shows a replay, with an inspector of its own. */
  readonly canInspect: boolean;
}

/** The bar along the top of the page. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly inspect: HTMLButtonElement;
  readonly #targets: ToolbarTargets;
  readonly #summary = element("span");
  readonly #name: NameBox;
  readonly #invite: HTMLButtonElement;
  readonly #rooms: HTMLButtonElement;
  readonly #role: HTMLButtonElement;
  readonly #back: HTMLButtonElement;
  readonly #network: HTMLButtonElement;

  constructor(title: string, targets: ToolbarTargets) {
    const { visitor, rooms } = this.#targets = targets;
    const file = element("input", { type: "file", accept: ".replay", hidden: true });
    file.onchange = () => {
      if (file.files?.[0]) targets.openReplay(file.files[0]);
      // Or the same file could not be chosen twice running.
      file.value = "";
    };
    this.#name = new NameBox("Your name", (name) => {
      visitor.rename(name);
      rememberName(name);
    });
    this.#invite = rooms.inviteButton("Invite");
    this.#rooms = button("Rooms", () => rooms.isOpen ? rooms.close() : rooms.open());
    this.#role = button("", () => visitor.takeRole(visitor.visit.isWatching ? "play" : "watch"));
    this.#back = button("Back to the match", targets.closeReplay);
    this.#network = button("Network", () => targets.togglePanel("network"));
    this.inspect = button("Inspect", () => targets.togglePanel("inspector"));
    this.element = element(
      "header",
      { className: "tw-bar" },
      element("h1", {}, title),
      this.#summary,
      element("div", {}, this.#name.element, this.#invite, this.#rooms),
      element(
        "div",
        {},
        ...[this.#role, this.#back, button("Replay", () => file.click())],
        ...[this.#network, this.inspect, file],
      ),
    );
  }

  show({ showsReplay, openPanel, canInspect }: ToolbarState): void {
    const { visitor: { connection, visit: { isWatching, name } }, rooms } = this.#targets;
    const { room, presence, seat } = connection;
    const you = presence?.people.find((it) => it.isYou && it.seat === seat);
    this.#name.show(you?.isNameFixed ? you.name : name, you?.isNameFixed);
    setText(this.#summary, showsReplay ? replaySummary(connection) : summaryOf(connection));
    setText(this.#role, isWatching ? "Play" : "Watch");
    this.#role.title = isWatching ? "Take a seat in this room" : "Give up your seat, and watch";
    for (const it of [this.#name.element.parentElement!, this.#role, this.#network]) {
      setShown(it, !showsReplay);
    }
    setShown(this.#back, showsReplay);
    setShown(this.inspect, canInspect);
    this.#invite.disabled = !room;
    setPressed(this.#rooms, rooms.isOpen);
    setPressed(this.#network, openPanel === "network");
    setPressed(this.inspect, openPanel === "inspector");
  }
}

function summaryOf({ status, room, seat, transport, network }: Connection): string {
  if (status !== "live") return "";
  const link = `Room ${room} · ${transport} · ${Math.round(network.roundTripMs)} ms`;
  return seat === undefined ? `Watching · ${link}` : link;
}

function replaySummary({ seat, closed, outcome }: Connection): string {
  if (outcome) return "Replay · Your match is over";
  return seat === undefined || closed ? "Replay" : "Replay · Your seat is kept";
}
