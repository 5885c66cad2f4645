import type { ClientTotals, NetworkStats } from "../../net/client/stats.ts";
import { conditionsOf, type LinkConditions, type Network } from "../../net/simulator/profiles.ts";
import type { Connection } from "../../net/connect/connection.ts";
import { addStyle, button, element, setPressed, setText, slider, THEME } from "./dom.ts";
import { Graph, type GraphSpec } from "./graph.ts";

const SAMPLE_MS = 125;
/** Rates are over this many samples: a second. */
const RATE_SAMPLES = 8;
const CUT_MS = 5000;

type Reading = (now: NetworkStats, perSecond: (total: keyof ClientTotals) => number) => number[];

const GRAPHS: readonly (GraphSpec & { readonly read: Reading })[] = [
  {
    title: "Round trip",
    unit: "ms",
    floor: 50,
    hint: "To the server and back",
    read: (now) => [now.roundTripMs],
  },
  {
    title: "Loss",
    unit: "%",
    floor: 10,
    hint: "Datagrams lost, to the server and from it",
    read: (now) => [100 * now.lossUp, 100 * now.lossDown],
  },
  {
    title: "Redundancy",
    unit: "copies",
    floor: 6,
    hint: "Copies of each input and frame",
    read: (now) => [now.inputRedundancy, now.frameRedundancy],
  },
  {
    title: "Lead",
    unit: "ticks",
    floor: 8,
    hint: "How far input runs ahead of the server",
    read: (now) => [now.leadTicks],
  },
  {
    title: "Buffer",
    unit: "ticks",
    floor: 6,
    hint: "Frames that wait to be shown, in lockstep",
    read: (now) => [now.bufferTicks],
  },
  {
    title: "Rollbacks",
    unit: "a second",
    floor: 15,
    hint: "Predictions that were corrected",
    read: (_, perSecond) => [perSecond("rollbacks")],
  },
  {
    title: "Bytes",
    unit: "kB/s",
    floor: 5,
    decimals: 1,
    hint: "Sent and received",
    read: (_, perSecond) => [perSecond("upBytes") / 1000, perSecond("downBytes") / 1000],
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

const STYLE = `
.tw-panel { display: grid; gap: 7px; align-content: start; padding: 12px 14px; background: #121825;
  font-size: 13px; overflow-y: auto }
.tw-panel figure { margin: 0 }
.tw-panel figcaption { display: flex; gap: 6px; align-items: baseline }
.tw-panel figcaption b:first-of-type { margin-left: auto }
.tw-panel b:empty { display: none }
.tw-panel canvas { display: block; width: 100%; height: 25px; background: #0c1018;
  border-radius: 4px }
.tw-panel > div, .tw-panel label { display: flex; gap: 6px; align-items: center }
.tw-panel button { flex: 1; height: 28px; padding: 0 4px; text-transform: capitalize }
.tw-panel > button { text-transform: none }
.tw-panel label span { width: 74px; white-space: nowrap }
.tw-panel [type=range] { flex: 1; min-width: 0; margin: 0 }
.tw-panel output { width: 62px; text-align: right; white-space: nowrap }
.tw-panel > .tw-graphs { display: grid; gap: 5px 14px; margin-top: 3px;
  grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)) }`;

/** What the panel uses of a connection, which is the same for every game. */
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
  readonly #connection: Link;
  readonly #graphs = GRAPHS.map((spec) => new Graph(spec));
  readonly #history: { atMs: number; totals: ClientTotals }[] = [];
  readonly #ghost = element("input", { type: "checkbox" });
  readonly #summary = element("small");
  readonly #modeHint = element("small");
  readonly #cut = button("", () => {
    this.#connection.cut(CUT_MS);
    this.#cutUntilMs = performance.now() + CUT_MS;
  });
  /** Each brings one control up to date. */
  readonly #refreshers: (() => void)[] = [];
  #conditions: LinkConditions;
  #cutUntilMs = 0;

  /** `network` is the simulated link that the connection was opened with, if any. */
  constructor(connection: Link, network: Network = {}) {
    addStyle(THEME);
    addStyle(STYLE);
    this.#connection = connection;
    this.#conditions = conditionsOf(network);
    const modes = (["rollback", "lockstep"] as const).map((mode) =>
      this.#choice(
        mode,
        () => connection.options.mode === mode,
        () => connection.configure({ mode }),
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
      element("label", {}, this.#ghost, "Show the confirmed world as a ghost"),
      element("b", {}, "Make the link worse"),
      element("div", {}, ...profiles),
      ...SLIDERS.map((spec) => this.#slider(spec)),
      this.#cut,
      element("div", { className: "tw-graphs" }, ...this.#graphs.map((graph) => graph.element)),
      this.#summary,
    );
  }

  /** Whether the visitor wants to see the confirmed world. Drawing it is up to the caller. */
  get showsGhost(): boolean {
    return this.#ghost.checked;
  }

  /** Takes a sample if one is due. It draws only while the panel can be seen. */
  update(nowMs: number): void {
    const { network, totals, options, transport = "No link" } = this.#connection;
    const history = this.#history;
    if (nowMs - (history.at(-1)?.atMs ?? -Infinity) < SAMPLE_MS) return;
    history.push({ atMs: nowMs, totals: { ...totals } });
    if (history.length > RATE_SAMPLES + 1) history.shift();
    const perSecond = (total: keyof ClientTotals): number =>
      1000 * (totals[total] - history[0].totals[total]) / (nowMs - history[0].atMs || 1);
    GRAPHS.forEach(({ read }, i) => this.#graphs[i].add(read(network, perSecond)));
    if (this.element.offsetWidth === 0) return;

    for (const graph of this.#graphs) graph.draw();
    for (const refresh of this.#refreshers) refresh();
    const cutSeconds = Math.ceil((this.#cutUntilMs - nowMs) / 1000);
    this.#cut.disabled = cutSeconds > 0;
    setText(this.#cut, cutSeconds > 0 ? `Back in ${cutSeconds} s` : "Cut the link for 5 s");
    setText(this.#modeHint, MODES[options.mode]);
    const { hashChecks, desyncs } = totals;
    setText(this.#summary, `${transport} · ${hashChecks} hashes, ${desyncs} desyncs`);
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
    this.#conditions = conditions;
    this.#connection.simulate(conditions);
  }
}
