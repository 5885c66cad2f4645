// The heroes' cards and the chat, which lie over the picture. What players write stays text.
import { type Chat, type ChatLine, type Connection, openChat } from "../../../mod.ts";
import { mayPick } from "../heroes.ts";
import type { Lanes } from "../schema.ts";
import { ROLES } from "../tuning.ts";
import { COLUMNS } from "./figures.ts";
import { type LanesScene, ownHero } from "./things.ts";

const BLURBS = {
  knight: "Tough, and fights up close. A wide shock wave throws foes back.",
  ranger: "Quick arrows from afar. A long shot pierces a whole column.",
  mage: "Slow to strike, from afar. A fireball bursts over a crowd.",
};
const MAX_LINES = 6;
/** A unit of UTF-16 takes at most 3 of a line's 200 bytes. */
const MAX_LINE_LENGTH = 66;
const TO_ALL = "/all ";

function element<K extends keyof HTMLElementTagNameMap>(tag: K, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** The cards by which a player picks a hero. */
export class Picks {
  readonly element = element("div", element("h2", "Pick a hero, then press Ready"));
  readonly #cards = ROLES.map((role) =>
    element("button", element("i"), element("b", role), element("small", BLURBS[role]))
  );

  constructor(pick: (role: typeof ROLES[number]) => void) {
    this.element.className = "picks";
    this.element.append(...this.#cards);
    ROLES.forEach((role, i) => {
      this.#cards[i].style.setProperty("--column", `${COLUMNS.indexOf(role)}`);
      this.#cards[i].onclick = () => pick(role);
      // With the focus, it would take Enter from the chat.
      this.#cards[i].onmousedown = (event) => event.preventDefault();
    });
  }

  show(scene: LanesScene): void {
    const { world } = scene, hero = ownHero(scene)?.hero;
    this.element.hidden = !hero || !mayPick(world, hero);
    if (!hero || this.element.hidden) return;
    this.element.classList.toggle("small", world.phase !== "lobby");
    this.element.style.setProperty("--team", `${hero.team}`);
    this.#cards.forEach((it, i) => it.setAttribute("aria-pressed", `${ROLES[i] === hero.role}`));
  }
}

/** The last lines, and a box that Enter opens. */
export class ChatBox {
  readonly #lines = element("ol");
  readonly #box = element("input");
  readonly element = element("form", this.#lines, this.#box);
  #open: { connection: Connection<Lanes>; chat: Chat } | undefined;

  constructor() {
    const box = this.#box, placeholder = `To your team, or ${TO_ALL}to everyone`;
    Object.assign(box, { type: "text", hidden: true, maxLength: MAX_LINE_LENGTH, placeholder });
    box.setAttribute("aria-label", "Chat");
    box.onblur = () => box.hidden = true;
    this.element.className = "chat";
    this.#lines.setAttribute("role", "log");
    this.element.onsubmit = (event) => {
      event.preventDefault();
      const isToAll = box.value.startsWith(TO_ALL);
      const text = box.value.slice(isToAll ? TO_ALL.length : 0).trim();
      if (!text || this.#open?.chat.send(text, { to: isToAll ? "all" : "team" })) box.value = "";
    };
    addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.target !== document.body) return;
      event.preventDefault();
      this.focus();
    });
  }

  focus(): void {
    this.#box.hidden = false;
    this.#box.focus();
  }

  /** A page has a new connection each time that its visitor changes rooms. */
  follow(connection: Connection<Lanes>): void {
    if (connection === this.#open?.connection) return;
    this.#open = { connection, chat: openChat(connection, (line) => this.#add(line)) };
  }

  #add({ name, to, text }: ChatLine): void {
    const speaker = element("b", element("bdi", name), to === "all" ? " (to all): " : ": ");
    this.#lines.append(element("li", speaker, element("bdi", text)));
    if (this.#lines.children.length > MAX_LINES) this.#lines.firstChild!.remove();
  }
}
