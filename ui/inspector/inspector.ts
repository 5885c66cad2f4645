import * as field from "../../engine/state/field.ts";
import { describeTick, describeWorld } from "../../net/record/inspect.ts";
import { compareTrees } from "../../net/record/tree.ts";
import { addStyle, button, element, setPressed, setText, slider, THEME } from "../parts/dom.ts";
import { OutlineView } from "./outline_view.ts";
import { type InspectedTick, type Scrubber, stepBy, togglePause } from "./scrubber.ts";
import { STYLE } from "./style.ts";
import { eventList, inputTable } from "./tick_lists.ts";
import { eventNotes, seatNotes } from "./tick_notes.ts";

/** A running match is described at most this often. No one reads faster. */
const REFRESH_MS = 200;
/** The share of the time that describing may take, so that a large world stays playable. */
const TIME_SHARE = 0.1;

type Tab = "state" | "inputs" | "events";

/** The panel that shows one tick of a {@linkcode Scrubber}, and moves it. */
export class Inspector {
  readonly element: HTMLElement;
  /** Whether the reader wants the physics over the picture. Drawing it is up to the caller. */
  showsPhysics = true;
  readonly #pause = button("", () => this.#scrubber && togglePause(this.#scrubber), "tw-main");
  readonly #tick = element("input", { type: "text", inputMode: "numeric", ariaLabel: "Tick" });
  readonly #history = slider("History", (tick) => this.#goTo(tick));
  readonly #physics = button("Physics", () => {
    this.showsPhysics = !this.showsPhysics;
  });
  readonly #verdict = element("small");
  readonly #outline = new OutlineView();
  readonly #inputs = element("section", { className: "tw-inputs", ariaLabel: "Inputs" });
  readonly #events = element("section", { className: "tw-events", ariaLabel: "Events" });
  /** A low panel shows one section at a time. */
  readonly #tabs: Readonly<Record<Tab, HTMLElement>> = {
    state: button("State", () => this.#openTab("state")),
    inputs: button("Inputs", () => this.#openTab("inputs")),
    events: button("Events", () => this.#openTab("events")),
  };
  #scrubber: Scrubber | undefined;
  #shown: InspectedTick | undefined;
  #refreshAtMs = 0;

  constructor() {
    addStyle(THEME);
    addStyle(STYLE);
    this.#tick.title = "Type a tick, and press Enter";
    this.#tick.onfocus = () => this.#tick.select();
    this.#tick.onkeydown = ({ key }) => {
      const digits = this.#tick.value.replace(/[\s,]/g, "");
      if (key === "Enter" && /^\d+$/.test(digits)) this.#goTo(Number(digits));
      if (key === "Enter" || key === "Escape") this.#tick.blur();
    };
    const controls = [
      this.#stepButton("‹", "Back a tick", -1),
      this.#pause,
      this.#stepButton("›", "On a tick", 1),
      element("label", {}, element("small", {}, "tick"), this.#tick),
      this.#physics,
    ];
    this.element = element(
      "aside",
      { className: "tw tw-inspector", ariaLabel: "Inspector" },
      element("div", { className: "tw-row" }, ...controls),
      element("div", { className: "tw-row" }, this.#history, this.#verdict),
      element("nav", { className: "tw-row" }, ...Object.values(this.#tabs)),
      this.#outline.element,
      this.#inputs,
      this.#events,
    );
    this.#openTab("state");
  }

  /** Call it on each drawn frame. A replay has a bar of its own, so only live play gets one here. */
  update(scrubber: Scrubber, isLive: boolean, nowMs: number): void {
    const { tick, firstTick, lastTick, isPaused } = scrubber;
    this.#scrubber = scrubber;
    setText(this.#pause, isPaused ? "Resume" : "Pause");
    setPressed(this.#physics, this.showsPhysics);
    if (!isPaused && nowMs < this.#refreshAtMs) return;
    this.#history.hidden = !isLive;
    Object.assign(this.#history, { min: firstTick, max: lastTick, value: tick });
    if (document.activeElement !== this.#tick) this.#tick.value = `${tick}`;

    const startMs = performance.now(), inspected = scrubber.read();
    if (!inspected || inspected === this.#shown) return;
    this.#shown = inspected;
    this.#show(inspected, isLive);
    this.#refreshAtMs = nowMs + Math.max((performance.now() - startMs) / TIME_SHARE, REFRESH_MS);
  }

  /** Lets go of the tick that it showed. What the reader has unfolded stays. */
  clear(): void {
    this.#scrubber = undefined;
    this.#shown = undefined;
    this.#refreshAtMs = 0;
    this.#outline.show(undefined, false);
    for (const part of [this.#verdict, this.#inputs, this.#events]) part.replaceChildren();
  }

  #show(inspected: InspectedTick, isLive: boolean): void {
    const { previous, ...source } = inspected.confirmed;
    const tick = describeTick(source, field), value = tick.world;
    const predicted = inspected.predicted && describeTick(inspected.predicted, field);
    const before = previous ? describeWorld(previous, field) : value;
    this.#outline.show({ value, before, predicted: predicted?.world ?? value }, Boolean(predicted));
    this.#physics.hidden = !("physics" in value) && !source.world.navigation;

    const seats = seatNotes(tick, predicted), events = eventNotes(tick, predicted);
    const missed = seats.filter((seat) => seat.missed).length;
    this.#inputs.replaceChildren(inputTable(seats));
    this.#events.replaceChildren(eventList(events));
    setText(this.#tabs.inputs, missed > 0 ? `Inputs, ${missed} missed` : "Inputs");
    setText(this.#tabs.events, events.length > 0 ? `Events, ${events.length}` : "Events");

    const changes = previous ? `${compareTrees(before, value).length} changed` : "no tick before";
    const prediction = predicted
      ? `${compareTrees(predicted.world, value).length} mispredicted`
      : "not predicted";
    setText(this.#verdict, isLive ? `${changes} · ${prediction}` : changes);
  }

  #goTo(tick: number): void {
    this.#scrubber?.pause();
    this.#scrubber?.seek(tick);
  }

  #stepButton(label: string, hint: string, ticks: number): HTMLElement {
    const step = button(label, () => this.#scrubber && stepBy(this.#scrubber, ticks), "tw-step");
    step.setAttribute("aria-label", hint);
    return Object.assign(step, { title: hint });
  }

  #openTab(open: Tab): void {
    this.element.dataset.tab = open;
    for (const [tab, label] of Object.entries(this.#tabs)) setPressed(label, tab === open);
  }
}
