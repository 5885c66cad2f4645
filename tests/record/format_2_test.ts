// Format 2 is for games with typed commands or a room. Never record the fixture again: if this
// fails, mend the reader. It is a server's file, with a restart and a stand-in in mid-match.
import { assert, assertEquals } from "@std/assert";
import { pathToFileURL } from "node:url";
import { defineGame, input, OfflineMatch, Replay } from "../../mod.ts";
import { readRecords } from "../../net/record/container.ts";
import { Recording } from "../../net/record/recording.ts";
import { KIND } from "../../net/record/records.ts";
import { scratchFolder } from "../support/scratch.ts";
import { factsOf } from "./fixtures/facts.ts";
import { fixturePath } from "./marbles.ts";

const file = Deno.readFileSync(fixturePath("format-2/brawl.replay"));

Deno.test("a replay of format 2 says what it said when it was recorded", () => {
  const facts = factsOf(file);
  const recorded = JSON.parse(Deno.readTextFileSync(fixturePath("format-2/brawl.json")));
  for (const key in recorded) assertEquals(facts[key], recorded[key], key);
  const { commands } = [...Replay.open(file).frames()].find(({ tick }) => tick === 15);
  assertEquals(commands.map(({ seat, type, data, text }) => [seat, type, data ?? text]), [
    [4, "room.ready", { ready: false }],
    [4, "shuffle", {}],
    [4, undefined, "gg"],
    [5, "room.team", { team: "sun" }],
  ]);
  const { end } = [...readRecords(file)].find(({ kind }) => kind === KIND.stop);
  const { match, seniority } = new Recording(file.subarray(0, end));
  assertEquals([match.isPrivate, seniority], [true, [4, 5, 3]]);
});

Deno.test("a replay of format 2 verifies with its game's source", async () => {
  using folder = scratchFolder();
  const source = Deno.readTextFileSync(fixturePath("format-2/game.ts.txt"));
  const path = `${folder.path}/game.ts`;
  Deno.writeTextFileSync(path, source.replace("tickwire", import.meta.resolve("../../mod.ts")));
  const { default: game } = await import(pathToFileURL(path).href), replay = Replay.open(file);
  replay.verify(game);
  const playback = replay.play(game);
  playback.seek(Infinity);
  assert(playback.world.phase === "finished" && playback.world.room.isPrivate);
});

Deno.test("only a game whose frames release 1 could not read is recorded in format 2", () => {
  const formatOf = (changes) => {
    const base = { name: "a", version: 1, maxPlayers: 1, input: { go: input.button() }, step() {} };
    const match = new OfflineMatch(defineGame({ ...base, ...changes }), { record: true });
    return new Recording(match.replay()).format;
  };
  const old = [{}, { numbers: "plain" }, { rematch: true, botsYield: true }, { commands: {} }];
  assertEquals(old.map(formatOf), [1, 1, 1, 1]);
  assertEquals([{ room: {} }, { commands: { go: {} } }].map(formatOf), [2, 2]);
});
