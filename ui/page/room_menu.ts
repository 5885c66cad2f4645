import { button, element, setText } from "../parts/dom.ts";
import { setShown } from "./changes.ts";
import { invitationTo, roomIn } from "./visit.ts";
import type { Visitor } from "./visitor.ts";

const COPIED_MS = 2000;

/** The invitation to this room, and the ways to another. */
export class RoomMenu {
  readonly element: HTMLElement;
  readonly #visitor: Visitor;
  readonly #title = element("h2");
  readonly #link = element("input", { type: "text", readOnly: true });
  readonly #invitation = element("label", {}, "Send this link to a friend", this.#link);
  readonly #code = element("input", {
    ...{ type: "text", ariaLabel: "Room code", placeholder: "A friend's room code" },
    ...{ required: true, autocomplete: "off", spellcheck: false, enterKeyHint: "go" },
  });
  readonly #find = button("Find a match", () => this.#leaveBy(() => this.#visitor.findMatch()));

  constructor(visitor: Visitor) {
    this.#visitor = visitor;
    // Not every browser has it as a property.
    this.#code.setAttribute("autocapitalize", "none");
    this.#link.onfocus = () => {
      this.#link.select();
      visitor.invite();
    };
    const form = element("form", {}, this.#code, element("button", {}, "Join"));
    form.onsubmit = (event) => {
      event.preventDefault();
      const room = roomIn(this.#code.value);
      if (room) this.#leaveBy(() => visitor.enter(room));
    };
    const open = button("New private room", () => this.#leaveBy(() => visitor.open(newCode())));
    this.element = element(
      "section",
      { className: "tw-sheet tw-rooms", role: "dialog", ariaLabel: "Rooms", hidden: true },
      ...[this.#title, this.#invitation, form],
      element("footer", {}, open, this.#find, button("Close", () => this.close())),
    );
    this.element.onkeydown = ({ key }) => void (key === "Escape" && this.close());
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  /** Opens it with the focus in one of its boxes, or in none. */
  open(box?: "link" | "code"): void {
    this.element.hidden = false;
    this.update();
    if (box) (box === "link" ? this.#link : this.#code).focus();
  }

  close(): void {
    this.element.hidden = true;
  }

  update(): void {
    if (!this.isOpen) return;
    const { room, closed, presence, seat } = this.#visitor.connection, link = this.#address();
    setText(this.#title, room === undefined ? "Rooms" : `Room ${room}`);
    setShown(this.#invitation, link);
    if (this.#link.value !== link) this.#link.value = link;
    // A player in a public room has found one.
    setShown(this.#find, closed || seat === undefined || presence?.isPrivate !== false);
  }

  /** A button that copies the invitation, or shows it where there is no clipboard: over plain HTTP. */
  inviteButton(label: string): HTMLButtonElement {
    const made = button(label, async () => {
      this.#visitor.invite();
      try {
        await navigator.clipboard.writeText(this.#address());
      } catch {
        return this.open("link");
      }
      setText(made, "Link copied");
      setTimeout(() => setText(made, label), COPIED_MS);
    });
    return made;
  }

  #address(): string {
    const { room } = this.#visitor.connection;
    return room === undefined ? "" : new URL(invitationTo(room), location.href).href;
  }

  #leaveBy(go: () => void): void {
    this.close();
    go();
  }
}

/** Hard to guess, and without the letters that are misread. */
function newCode(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => "abcdefghijkmnpqrstuvwxyz23456789"[byte & 31]).join("");
}
