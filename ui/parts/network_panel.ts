import { describeFeel, FeelTally, type Felt, watchFeel } from "../../net/client/feel.ts";
import { conditionsOf, type LinkConditions, type Network } from "../../net/simulator/profiles.ts";
import type { Connection } from "../../net/connect/connection.ts";
import { addStyle, button, element, setPressed, setText, slider, THEME } from "./dom.ts";
import { Graph, type GraphSpec } from "./graph.ts";
import { releaseFocus } from "./keys.ts";
import { HISTORY_MS, LinkHistory } from "./link_history.ts";

const CUT_MS = 5000;

const GRAPHS: readonly GraphSpec[] = [
  {
    figure: "roundTripMs",
    title: "Round trip",
    unit: "ms",
    floor: 50,
    hint: "To the server and back",
  },
  {
    figure: "lossPercent",
    title: "Loss",
    unit: "%",
    floor: 10,
    hint: "Datagrams lost, to the server and from it",
  },
  {
    figure: "copies",
    title: "Redundancy",
    unit: "copies",
    floor: 5,
    hint: "Copies of each input and frame",
  },
  {
    figure: "leadTicks",
    title: "Lead",
    unit: "ticks",
    floor: 10,
    hint: "How far input runs ahead of the server",
  },
  {
    figure: "bufferTicks",
    title: "Buffer",
    unit: "ticks",
    floor: 5,
    hint: "Frames that wait to be shown, in lockstep",
  },
  {
    figure: "rollbacksPerSecond",
    title: "Rollbacks",
    unit: "/s",
    floor: 20,
    hint: "Predictions that were corrected",
  },
  {
    figure: "kilobytesPerSecond",
    title: "Bytes",
    unit: "kB/s",
    floor: 5,
    decimals: 1,
    hint: "Sent and received",
  },
];

/** A slider for one condition of the simulated link. */
interface ConditionSlider {
  readonly condition: "delayMs" | "jitterMs" | "loss";
  readonly label: string;
  readonly max: number;
  /** The slider's units in one of the condition's. The delay is each way, so a round trip has two. */
  readonly scale: number;
  readonly sign: string;
  readonly unit: string;
}

const SLIDERS: readonly ConditionSlider[] = [
  { condition: "delayMs", label: "Round trip", max: 500, scale: 2, sign: "+", unit: " ms" },
  { condition: "jitterMs", label: "Jitter", max: 80, scale: 1, sign: "±", unit: " ms" },
  { condition: "loss", label: "Loss", max: 50, scale: 100, sign: "+", unit: "%" },
];

const MODES = {
  rollback: "Shows your moves at once, and corrects its predictions of the others.",
  lockstep: "Shows only what the server has confirmed, a round trip late.",
};

const OVER_BUDGET = {
  delayed: "This device is slow, so your moves are held back to shorten its rollbacks.",
  lockstep: "This device is too slow for rollback, so it plays in lockstep for now.",
};

const STYLE = `
.tw-panel { display: grid; gap: 5px; align-content: start; padding: 8px 14px; background: #121825;
  font-size: 13px; overflow-y: auto; grid-template-columns: minmax(0, 1fr) }
.tw-panel figure { margin: 0 }
.tw-panel figcaption { display: flex; gap: 6px; align-items: baseline }
.tw-panel figcaption b:first-of-type { margin-left: auto }
.tw-panel b:empty { display: none }
.tw-plot { display: grid; grid-template: 1fr 1fr / 54px minmax(0, 1fr); gap: 0 5px; height: 24px }
.tw-panel .tw-plot small { font-size: 10px; line-height: 10px; text-align: right; white-space: nowrap }
.tw-plot small + small { align-self: end }
.tw-plot canvas { grid-area: 1 / 2 / 3; width: 100%; height: 24px; background: #0c1018;
  border-radius: 4px }
.tw-panel > div, .tw-panel label { display: flex; gap: 6px; align-items: center }
.tw-panel button { flex: 1; height: 28px; padding: 0 4px; text-transform: capitalize }
.tw-panel > button { text-transform: none }
.tw-panel label span { width: 74px; white-space: nowrap }
.tw-panel [type=range] { flex: 1; min-width: 0; margin: 0 }
.tw-panel output { width: 62px; text-align: right; white-space: nowrap }
.tw-panel > .tw-graphs { display: grid; gap: 4px 14px; margin-top: 1px;
  grid-template-columns: repeat(auto-fit, minmax(min(200px, 100%), 1fr)) }`;

/**
 * What the panel uses of a connection, which is the same for every game.
 *
 * @ignore
 */
export type Link = Pick<
  Connection,
  "network" | "totals" | "options" | "transport" | "configure" | "simulate" | "cut"
>;

/**
 * Live graphs of a connection's link, with controls that change its mode and make the link worse.
 * Put {@linkcode element} anywhere, and call {@linkcode update} on each drawn frame.
 */
export class NetworkPanel {
  /** An `aside` with its styles, which is in no document until you put it there. */
  readonly element: HTMLElement;
  #connection: Link;
  readonly #graphs = GRAPHS.map((spec) => new Graph(spec));
  readonly #history = new LinkHistory();
  readonly #ghost = element("input", { type: "checkbox" });
  readonly #summary = element("small");
  readonly #feelText = element("small", {
    title: "Since the panel was opened, or the mode or the link was changed",
  });
  /** Set while the panel can be seen, since it costs a copy of the world for each rollback. */
  #feel: { readonly tally: FeelTally; readonly stop: () => void } | undefined;
  readonly #modeHint = element("small");
  readonly #cut = button("", () => {
    this.#connection.cut(CUT_MS);
    this.#cutUntilMs = performance.now() + CUT_MS;
  });
  /** Each brings one control up to date. */
  readonly #refreshers: (() => void)[] = [];
  #conditions: LinkConditions;
  #cutUntilMs = 0;
  /** What the visitor has chosen here, as against what a connection was opened with. */
  readonly #chosen: { mode?: keyof typeof MODES; conditions?: LinkConditions } = {};

  /** `network` is the simulated link that the connection was opened with, if any. */
  constructor(connection: Link, network: Network = {}) {
    addStyle(THEME);
    addStyle(STYLE);
    this.#connection = connection;
    this.#conditions = conditionsOf(network);
    const modes = (["rollback", "lockstep"] as const).map((mode) =>
      this.#choice(
        mode,
        () => this.#connection.options.mode === mode,
        () => {
          this.#chosen.mode = mode;
          this.#connection.configure({ mode });
          this.#forgetFeel();
        },
      )
    );
    const profiles = ([undefined, "wifi", "mobile", "awful"] as const).map((name) => {
      const conditions = conditionsOf(name ?? {});
      const isChosen = (): boolean =>
        SLIDERS.every(({ condition }) => this.#conditions[condition] === conditions[condition]);
      return this.#choice(name ?? "none", isChosen, () => this.#simulate(conditions));
    });
    this.element = element(
      "aside",
      { className: "tw tw-panel", ariaLabel: "Network" },
      element("div", {}, ...modes),
      this.#modeHint,
      this.#feelText,
      element("label", {}, this.#ghost, "Show the confirmed world as a ghost"),
      element("b", {}, "Make the link worse"),
      element("div", {}, ...profiles),
      ...SLIDERS.map((spec) => this.#slider(spec)),
      this.#cut,
      element("div", { className: "tw-graphs" }, ...this.#graphs.map((graph) => graph.element)),
      element(
        "small",
        {},
        `Last ${HISTORY_MS / 1000} s · ↑ to the server · red: silence`,
      ),
      this.#summary,
    );
    // Also for a page that reads the keys without an InputSampler.
    this.element.onpointerup = () => setTimeout(releaseFocus);
  }

  /** Turns to a later connection, and gives it the mode and the link that the visitor has chosen. */
  follow(connection: Link): void {
    const { mode, conditions } = this.#chosen, cutMs = this.#cutUntilMs - performance.now();
    this.#connection = connection;
    this.#forgetFeel();
    if (mode) connection.configure({ mode });
    if (conditions) connection.simulate(conditions);
    if (cutMs > 0) connection.cut(cutMs);
  }

  /** Whether the visitor wants to see the confirmed world. Drawing it is up to the caller. */
  get showsGhost(): boolean {
    return this.#ghost.checked;
  }

  /** Takes a sample if one is due. It draws only while the panel can be seen. */
  update(nowMs: number): void {
    const { totals, options, transport = "No link" } = this.#connection;
    if (!this.#history.update(this.#connection, nowMs)) return;
    if (this.element.offsetWidth === 0) return this.#forgetFeel();

    this.#showFeel();
    for (const graph of this.#graphs) graph.draw(this.#history.samples, nowMs);
    for (const refresh of this.#refreshers) refresh();
    const cutSeconds = Math.ceil((this.#cutUntilMs - nowMs) / 1000);
    this.#cut.disabled = cutSeconds > 0;
    setText(this.#cut, cutSeconds > 0 ? `Back in ${cutSeconds} s` : "Cut the link for 5 s");
    const state = this.#client.budget?.state ?? "fits", isOver = state !== "fits";
    setText(this.#modeHint, isOver ? OVER_BUDGET[state] : MODES[options.mode]);
    const { hashChecks, desyncs } = totals;
    setText(this.#summary, `${transport} · ${hashChecks} hashes, ${desyncs} desyncs`);
  }

  /** A link need not be a whole connection. */
  get #client(): Link & Partial<Connection> {
    return this.#connection;
  }

  #showFeel(): void {
    const client = this.#client;
    if (!client.on || !client.game) return;
    if (!this.#feel) {
      const tally = new FeelTally();
      this.#feel = { tally, stop: watchFeel(client as Felt, () => tally) };
    }
    const { corrections, cancelled } = describeFeel(this.#feel.tally.summary());
    setText(this.#feelText, `Corrections: ${corrections} · Events cancelled: ${cancelled}`);
  }

  #forgetFeel(): void {
    this.#feel?.stop();
    this.#feel = undefined;
  }

  #choice(label: string, isChosen: () => boolean, choose: () => void): HTMLElement {
    const choice = button(label, choose);
    this.#refreshers.push(() => setPressed(choice, isChosen()));
    return choice;
  }

  #slider({ condition, label, max, scale, sign, unit }: ConditionSlider): HTMLElement {
    const output = element("output");
    const input = slider(label, (value) => {
      this.#simulate({ ...this.#conditions, [condition]: value / scale });
    });
    input.max = `${max}`;
    this.#refreshers.push(() => {
      input.value = `${Math.round(this.#conditions[condition] * scale)}`;
      setText(output, `${sign}${input.value}${unit}`);
    });
    return element("label", {}, element("span", {}, label), input, output);
  }

  #simulate(conditions: LinkConditions): void {
    this.#conditions = this.#chosen.conditions = conditions;
    this.#connection.simulate(conditions);
    this.#forgetFeel();
  }
}
