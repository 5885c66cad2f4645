import type { Game } from "../../engine/game/contract.ts";
import { type Config, configure } from "../../net/host/server/config.ts";
import { Hooks } from "../../net/host/server/hooks.ts";
import { thisThread } from "../../net/host/server/machine.ts";
import type { ServerOptions } from "../../net/host/server/options.ts";
import { RunningServer } from "../../net/host/server/running_server.ts";
import type { Log, LogEntry } from "../../net/lobby/log.ts";
import { TimeLimit } from "../../net/lobby/shard/time_limit.ts";
import { type JoinRefusal, refusal } from "../../net/protocol/join.ts";
import { describeMistake, type DevStatus, type Mistake } from "../../ui/dev/status.ts";
import { makeBuild } from "../../ui/host/build.ts";
import { Archive } from "./archive.ts";
import type { LoadedRules } from "./compiler.ts";
import { isSame, logMistake, mistakeOf } from "./mistakes.ts";
import { devSite } from "./site.ts";
import { DevStore } from "./store.ts";
import type { Edition, GameFiles } from "./game_files.ts";

const POLL_MS = 50;

/** What a development server is started with. */
export interface DevOptions {
  readonly gameUrl: string;
  readonly files: GameFiles;
  /** The server's options for a version of the game. */
  optionsFor(game: Game): ServerOptions;
  readonly log: Log;
}

/** A server that follows its game's files, with its matches running on. */
export class DevServer {
  readonly #options: DevOptions;
  readonly #server: RunningServer;
  readonly #store: DevStore;
  readonly #config: Config;
  #rules: LoadedRules;
  #script: string | undefined;
  /** A page from an earlier process must reload too. */
  #version = Date.now();
  /** What keeps play paused, and what keeps the page from being reloaded. */
  #rulesMistake: Mistake | undefined;
  #pageMistake: Mistake | undefined;
  /** Whether the files made nothing that could be played, when they were last read. */
  #isUnloadable = false;
  #notices: readonly string[] = [];
  /** The last of the changes, which are made one at a time. */
  #busy: Promise<void> = Promise.resolve();
  /** The look at the files that is waiting its turn. */
  #nextLook: Promise<void> | undefined;
  #bundling = new AbortController();
  #timer: ReturnType<typeof setInterval> | undefined;

  private constructor(options: DevOptions, rules: LoadedRules, config: Config, archive?: Archive) {
    this.#options = options;
    this.#rules = rules;
    this.#config = config;
    const store = this.#store = new DevStore(rules.game, archive, () => this.#refusal());
    const log: Log = (entry) => this.#hear(entry);
    this.#server = new RunningServer(config, { log, hooks: new Hooks({}, log), store });
  }

  /** `first` has rules. Rejects, in one line, if an option is wrong or a port is in use. */
  static async start(options: DevOptions, first: Edition): Promise<DevServer> {
    const { log, gameUrl } = options, rules = first.rules.made!, config = configOf(options, rules);
    const archive = config.data === undefined ? undefined : await Archive.open(config.data, log);
    const dev = new DevServer(options, rules, config, archive);
    const readBuild = async (hash: string) => (await archive?.readBuild(hash))?.bytes;
    const { game, allowOrigins } = config;
    const site = devSite({ game, gameUrl, log, readBuild, allowOrigins }, () => dev.#shown());
    dev.#takePage(first);
    dev.#keepBuild();
    await dev.#server.start({
      openSite: () => Promise.resolve(site),
      isStale: () => dev.#look().then(() => false),
    });
    dev.#timer = setInterval(() => dev.#look(), POLL_MS);
    return dev;
  }

  /** Resolves once it has stopped. */
  get stopped(): Promise<void> {
    return this.#server.stopped;
  }

  /** Starts every match again from tick 0, with everyone in their seats. */
  restart(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#isUnloadable) return logMistake(this.#options.log, this.#rulesMistake!);
      await this.#play(this.#rules, { restart: true });
      this.#version++;
    });
  }

  /** Pauses play for an error that the game's code left to no one, as from a timer or a promise. */
  fail(error: unknown): Promise<void> {
    return this.#inTurn(() => this.#pause(mistakeOf(error)));
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#inTurn(() => this.#server.stop());
    this.#bundling.abort();
  }

  /** Resolves when every edit that has been saved by now is dealt with. */
  #look(): Promise<void> {
    return this.#nextLook ??= this.#inTurn(async () => {
      this.#nextLook = undefined;
      const startMs = performance.now(), edition = await this.#options.files.next();
      if (edition) await this.#take(edition, startMs);
    });
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    return this.#busy = this.#busy.then(change);
  }

  async #take(edition: Edition, startMs: number): Promise<void> {
    const { rules: { made: rules, mistake }, page, wasSaved } = edition;
    const isRetry = this.#isUnloadable || (this.#rulesMistake !== undefined && wasSaved);
    // The pages have the old rules in them, and could not follow new ones.
    const obstacle = mistake ?? (rules === this.#rules ? undefined : page.mistake);
    this.#isUnloadable = obstacle !== undefined;
    if (!rules || obstacle) return await this.#pause(obstacle!);
    const hasNewRules = rules !== this.#rules || isRetry, script = this.#script;
    if (hasNewRules && !await this.#play(rules, { restart: false })) return;
    this.#takePage(edition);
    if (!hasNewRules && script === this.#script && (!wasSaved || this.#pageMistake)) return;
    if (!hasNewRules) this.#notices = [];
    this.#version++;
    const tookMs = Math.round(performance.now() - startMs);
    const message = `Reloaded the ${hasNewRules ? "rules" : "page"} in ${tookMs} ms.`;
    this.#options.log({ level: "info", event: "reloaded", message, fields: { tookMs } });
  }

  #takePage({ page: { made, mistake } }: Edition): void {
    if (mistake && !isSame(mistake, this.#pageMistake)) logMistake(this.#options.log, mistake);
    this.#pageMistake = mistake;
    this.#script = made ?? this.#script;
  }

  /** Hands every match over to `rules`. False if they threw, and play is paused. */
  async #play(rules: LoadedRules, options: { restart: boolean }): Promise<boolean> {
    try {
      const config = configOf(this.#options, rules), isNew = rules !== this.#rules;
      await this.#store.pause();
      await this.#server.replaceGame(config);
      this.#rules = rules;
      if (isNew) this.#keepBuild();
      this.#rulesMistake = undefined;
      const limit = new TimeLimit(thisThread(), this.#config.maxStepMs);
      const { tickRate } = config;
      this.#notices = await this.#store.resume(rules.game, { ...options, tickRate, limit });
    } catch (error) {
      await this.#pause(mistakeOf(error));
      return false;
    }
    for (const message of this.#notices) {
      this.#options.log({ level: "warn", event: "not-carried", message });
    }
    return true;
  }

  async #pause(mistake: Mistake): Promise<void> {
    if (!isSame(mistake, this.#rulesMistake)) logMistake(this.#options.log, mistake);
    this.#rulesMistake = mistake;
    await this.#store.pause();
  }

  /** The server's log, in which a fault is a mistake like any other. */
  #hear(entry: LogEntry): void {
    const { event, message, fields } = entry, rules = this.#rules;
    // Clients are refused as a matter of course while they wait or reload, which would bury the rest.
    if (event === "refused" && /^(unavailable|game)$/.test(`${fields?.outcome}`)) return;
    if (event !== "fault") return this.#options.log(entry);
    const mistake = mistakeOf(message.replace(/^Room \S+: /, ""), String(fields?.stack));
    // By the time of its turn, an edit may have replaced the rules that threw.
    this.#inTurn(async () => rules === this.#rules ? await this.#pause(mistake) : undefined);
  }

  /** A join waits for an edit that is under way: Vite reloads its page at the same moment. */
  async #refusal(): Promise<JoinRefusal | undefined> {
    await this.#look();
    const mistake = this.#rulesMistake;
    return mistake && refusal("unavailable", `Play is paused by ${describeMistake(mistake)}`);
  }

  async #shown(): Promise<{ status: DevStatus; script: string | undefined }> {
    await this.#busy;
    const mistake = this.#rulesMistake ?? this.#pageMistake, notices = this.#notices;
    const isPaused = this.#rulesMistake !== undefined;
    return {
      status: { version: `${this.#version}`, mistake, isPaused, notices },
      script: this.#script,
    };
  }

  /** An edit that comes before the last one's build is ready costs those few seconds their build. */
  #keepBuild(): void {
    if (this.#config.data === undefined) return;
    this.#bundling.abort(new Error("they were replaced before it was made."));
    const { signal } = this.#bundling = new AbortController(), { game, digests } = this.#rules;
    const build = makeBuild(this.#options.gameUrl, { name: game.name, digests, signal });
    this.#store.setBuild(build.catch((error) => Promise.reject(signal.reason ?? error)));
  }
}

function configOf({ optionsFor }: DevOptions, { game, url }: LoadedRules): Config {
  return configure(optionsFor(game), game, url);
}
