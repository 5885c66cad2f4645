import type { Game, Schema, World } from "../../engine/game/contract.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Team } from "../../engine/game/schema.ts";
import type { Settings } from "../../engine/game/settings.ts";
import type { MatchOutcome } from "../protocol/join.ts";
import type { PresenceDocument } from "../protocol/presence.ts";
import { Budget, type BudgetReport } from "./budget.ts";
import type { ClientContext } from "./context.ts";
import { Emitter } from "./emitter.ts";
import { NO_SEAT } from "./member.ts";
import type { ClientNotices, ClientStatus, Closed } from "./notices.ts";
import { type ClientOptions, resolveOptions } from "./options.ts";
import { Outcomes } from "./outcomes.ts";
import { Party } from "./party.ts";
import type { Predicted } from "./predicting.ts";
import { type Presence, presenceOf } from "./presence.ts";
import type { PlayerOptions, SeatedPlayer } from "./seated_player.ts";
import { type ClientSession, networkStatsOf } from "./session.ts";
import { Standing } from "./standing.ts";
import { ClientTotals, type Download, type NetworkStats } from "./stats.ts";
import type { Timeline } from "./timeline.ts";
import { WishList } from "./wish_list.ts";

/** The side of a client that faces the game: what it shows, and the controls that it takes. */
export abstract class SeatedBase<T extends Schema> {
  readonly game: Game<T>;
  readonly totals: Readonly<ClientTotals>;
  /** Its players, and what they need of the server's lobby. */
  readonly party: Party;
  presence: Presence | undefined;
  protected readonly context: ClientContext;
  protected readonly standing: Standing;
  protected readonly wishes: WishList;
  protected session: ClientSession | undefined;
  /** The last timeline of this match that had a world. It is drawn until a new epoch's has one. */
  protected shown: Timeline | undefined;

  constructor(game: Game<T>, options: Partial<ClientOptions>, players: readonly PlayerOptions[]) {
    const notices = new Emitter<ClientNotices>(), totals = this.totals = new ClientTotals();
    const party = this.party = new Party(rulesOf(game), players, {
      leave: () => this.leave(),
      changed: () => notices.emit("players", party.members),
    });
    this.game = game;
    this.context = {
      party,
      outcomes: new Outcomes(notices),
      totals,
      notices,
      budget: new Budget(),
      stopwatch: () => 0,
      options: resolveOptions(options),
      unsoundStates: 0,
    };
    this.standing = new Standing(this.context);
    this.wishes = new WishList(rulesOf(game), party);
  }

  abstract leave(): Promise<void>;

  get status(): ClientStatus {
    return this.standing.status;
  }

  get closed(): Closed | undefined {
    return this.standing.closed;
  }

  /** Whether it is waiting to hear a server. */
  get isAway(): boolean {
    return this.standing.isAway;
  }

  /** Whether its match has closed, and it joins only to hear the result, or to enter the next. */
  get isEnding(): boolean {
    return this.standing.inquiry !== undefined;
  }

  /** The id of its newest session. */
  get sessionId(): number | undefined {
    return this.session?.uplink.ticket.session;
  }

  get options(): ClientOptions {
    return this.context.options;
  }

  /** How often a world of its own has not had the server's hash. */
  get mismatches(): number {
    return this.totals.desyncs + this.context.unsoundStates;
  }

  get match(): string | undefined {
    return this.context.outcomes.match;
  }

  get outcome(): MatchOutcome | undefined {
    return this.context.outcomes.current;
  }

  get players(): readonly SeatedPlayer<T>[] {
    return this.party.members;
  }

  get seat(): number | undefined {
    const { seat } = this.party.members[0];
    return seat === NO_SEAT ? undefined : seat;
  }

  get world(): World<T> | undefined {
    return this.shown?.shown as World<T> | undefined;
  }

  get previous(): World<T> | undefined {
    return this.shown?.previous as World<T> | undefined;
  }

  get confirmed(): World<T> | undefined {
    return this.shown?.confirmed.world as World<T> | undefined;
  }

  get fraction(): number {
    return this.session?.playout.fraction ?? 1;
  }

  get predicted(): Predicted<T> | undefined {
    const part = this.shown?.prediction?.part;
    const fraction = this.session?.playout.predictedFraction ?? 1;
    return part && { ...part, fraction } as Predicted as Predicted<T>;
  }

  get progress(): number {
    return this.closed ? 0 : this.session?.progress ?? 0;
  }

  get download(): Download | undefined {
    return this.closed ? undefined : this.session?.timeline.confirmed.states.download;
  }

  get network(): NetworkStats {
    return networkStatsOf(this.session);
  }

  get budget(): BudgetReport | undefined {
    const { budget } = this.context;
    return budget.costs.areKnown ? budget.report : undefined;
  }

  on<K extends keyof ClientNotices<T>>(
    name: K,
    listener: (notice: ClientNotices<T>[K]) => void,
  ): () => void {
    return this.context.notices.on(name, listener as never);
  }

  /** Gives it a clock in milliseconds, by which to time its steps. Without one they cost nothing. */
  timeWith(stopwatch: () => number): void {
    this.context.stopwatch = stopwatch;
  }

  configure(changes: Partial<ClientOptions>): void {
    const { mode } = this.options;
    this.context.options = resolveOptions(changes, this.context.options);
    if (this.options.mode !== mode) this.session?.restartPlayout();
  }

  addPlayer(options: PlayerOptions<T> = {}): Promise<SeatedPlayer<T>> {
    return this.party.add(options);
  }

  setInput(controls: Controls<T["input"]>): void {
    this.party.members[0].setInput(controls);
  }

  sendCommand(textOrType: string, data?: unknown): boolean {
    return this.party.members[0].sendCommand(textOrType, data);
  }

  setReady(ready?: unknown): void {
    this.party.members[0].setReady(ready);
  }

  chooseTeam(team: Team<T>): void {
    this.party.members[0].chooseTeam(team);
  }

  setName(name: string): void {
    this.party.members[0].setName(name);
  }

  wantRematch(wants?: unknown): void {
    this.wishes.wantRematch(wants !== false);
  }

  proposeSettings(settings: object): void {
    this.wishes.propose(settings as Settings);
  }

  protected showPresence(document: PresenceDocument | undefined, { confirmed }: Timeline): void {
    if (!document) return;
    const { tickMs } = confirmed.runner.match;
    const presence = presenceOf(document, (tick) => (tick - confirmed.serverTick) * tickMs);
    this.presence = presence;
    this.wishes.recall(presence);
    this.party.heed(presence.people.filter(({ isYou }) => isYou).map(({ seat }) => seat));
    this.context.notices.emit("presence", presence);
  }
}
