// `deno run sync-test`: finds what would make a game desync, before any player does.
import { MAX_TICK_RATE, MIN_TICK_RATE } from "../../engine/game/match_config.ts";
import { MAX_PLAYERS } from "../../engine/game/definition.ts";
import { resolveSettings, type Settings } from "../../engine/game/settings.ts";
import { builtInGames } from "../../games/built_in.ts";
import { flag, oneLine, runCommand, UsageError } from "../command/mod.ts";
import { loadGame } from "../../net/host/load_game.ts";
import type { GameCode } from "./code/game_code.ts";
import { inFreshThread } from "./errand.ts";
import { Finding } from "./finding.ts";
import { loadWatched } from "./load.ts";
import { at } from "./place.ts";
import { details, verdict } from "./report.ts";
import { runSyncTest } from "./run.ts";
import { checkScales, refuseMixUps, scaleWarning } from "./scales/check.ts";
import { setTraps } from "./traps.ts";

await runCommand({
  name: "deno run sync-test",
  summary: "Plays a game with bots, rolls back on every tick, and names the first thing that " +
    "could make it desync, or else what it did not reach.",
  flags: {
    game: flag.text({ help: "The game to test.", placeholder: "arena|PATH", default: "arena" }),
    duration: flag.number({
      help: "How much of each match to play.",
      placeholder: "SECONDS",
      min: 0.1,
      max: 86400,
      default: 60,
    }),
    players: flag.integer({ help: "Seats to fill; all by default.", min: 1, max: MAX_PLAYERS }),
    depth: flag.integer({
      help: "Ticks that each rollback replays.",
      min: 1,
      max: 120,
      default: 8,
    }),
    tickRate: flag.integer({
      help: "Ticks in a second. Default: 60, or the game's tickRate.",
      min: MIN_TICK_RATE,
      max: MAX_TICK_RATE,
    }),
    seed: flag.integer({
      help: "The match's seed.",
      min: -(2 ** 31),
      max: 2 ** 31 - 1,
      default: 1,
    }),
    strict: flag.toggle({ help: "Fail on what only may be a mistake with Fixed, too." }),
    setting: flag.list(flag.custom({
      help: "One of the game's settings.",
      placeholder: "NAME=VALUE",
      expected: "a setting and its value, such as rounds=3",
      parse: parseSetting,
    })),
  },
}, async ({ game: source, duration, depth, seed, ...flags }) => {
  if (!Object.hasOwn(builtInGames, source)) await inFreshThread({ kind: "preload", source });
  using _traps = setTraps();
  const { value: { game, module }, code, uses } = await loadWatched(() =>
    loadGame(source, builtInGames)
  );
  const tickRate = flags.tickRate ?? game.tickRate;
  const players = flags.players ?? game.maxPlayers, ticks = Math.round(duration * tickRate);
  if (players > game.maxPlayers) {
    throw new UsageError(`--players is ${players}, but ${game.name} has ${game.maxPlayers} seats.`);
  }
  let settings: Settings;
  try {
    settings = resolveSettings(game.schema.settings ?? {}, Object.fromEntries(flags.setting));
  } catch (error) {
    throw new UsageError(oneLine(error));
  }
  try {
    if (game.numbers === "plain") await refuseFixedHelpers(code);
    const reached = await runSyncTest(game, {
      ticks,
      players,
      depth,
      seed,
      tickRate,
      settings,
      module,
      loadUses: uses,
      phrases: [...code.phrases],
    });
    const scales = game.numbers === "fixed" ? await checkScales([...code.modules]) : { mixUps: [] };
    refuseMixUps(scales, flags.strict);
    const headline = verdict(game.name, reached.matches[0], players, depth);
    const paragraphs = [headline, scaleWarning(scales), ...details(reached, code, uses)];
    console.log(paragraphs.filter((paragraph) => paragraph !== "").join("\n\n"));
    return 0;
  } catch (error) {
    if (!(error instanceof Finding)) throw error;
    console.error(`${game.name} failed the sync test. ${error.message}`);
    return 1;
  }
});

async function refuseFixedHelpers(code: GameCode): Promise<void> {
  const lines = (await code.fixedHelpers()).map(({ name, place }) => `\n  ${name}${at(place)}`);
  if (lines.length === 0) return;
  throw new Finding(
    undefined,
    `a game of plain numbers uses the helpers for Fixed:${lines.join("")}`,
    "Their numbers are 65,536 times those of this game. Write 1.5 and { x: 1, y: 0 } as they are, " +
      "and compute with operators, math and vec2.",
  );
}

function parseSetting(text: string): [string, Settings[string]] | undefined {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (name === undefined) return undefined;
  return [name, /^(-?\d+|true|false)$/.test(value) ? JSON.parse(value) : value];
}
