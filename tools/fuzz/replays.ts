// Replay files, through everything that the replay command and a page do with one.
import type { Game } from "../../engine/game/contract.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Random } from "../../engine/math/random.ts";
import { decodeText, encodeText } from "../../engine/state/text.ts";
import { defineGame, field, input, OfflineMatch } from "../../mod.ts";
import { AdaptedMatch } from "../../net/record/adapted_match.ts";
import { buildChunk } from "../../net/record/build.ts";
import { findParting } from "../../net/record/compare.ts";
import { concatBytes, PREAMBLE, readRecords, wrapRecord } from "../../net/record/container.ts";
import { ReplayError } from "../../net/record/error.ts";
import { readFrames } from "../../net/record/frames.ts";
import { Recording } from "../../net/record/recording.ts";
import { jsonRecord, KIND } from "../../net/record/records.ts";
import { Replay } from "../../net/record/replay.ts";
import { replayerOf } from "../../net/record/replayer.ts";
import { fileOfStint, stintsOf } from "../../net/record/stints.ts";
import tally from "../../tests/record/games/tally.ts";
import { Recorded } from "../../tests/record/support.ts";
import type { Opened } from "../../cli/replay/opened.ts";
import { infoLines } from "../../cli/replay/reports.ts";
import { mutateBytes, mutateJson } from "./mutate.ts";
import { eachAlone, lazily, type Target } from "./target.ts";

/** Short matches that have every kind of record between them. */
const soundFiles = lazily(() => [
  ...["finish", "throw"].map((ending) => {
    const recorded = new Recorded(tally, { tickRate: 10, chunkSeconds: 3 }).run(9).say(0, "score");
    const builds = [1, 2].map((epoch) => buildChunk({ hash: `${epoch}`.repeat(64), epoch }).bytes);
    recorded.chunks.push({ bytes: jsonRecord("epoch", { epoch: 2 }), isCheckpoint: false });
    const file = concatBytes([recorded.run(1.5).say(1, ending).run(0.5).end(), ...builds]);
    return soundFile(file, tally as Game);
  }),
  matchWithRoom(),
]);

function soundFile(file: Uint8Array, game: Game) {
  return { opened: open(file), file, game, records: [...readRecords(file)] };
}

/** A file of format 2, whose frames are coded by the declarations at its head. */
function matchWithRoom(): ReturnType<typeof soundFile> {
  const game = defineGame({
    name: "sides",
    version: 1,
    maxPlayers: 2,
    room: { teams: ["red", "blue"] },
    input: { go: input.button() },
    commands: { say: { words: field.list(2, field.text(4)), times: field.range(1, 5) } },
    step: (world) => world.tick === 9 && world.finish(),
  });
  const match = new OfflineMatch(game, { record: true }), player = match.addPlayer({ team: "red" });
  match.addPlayer().chooseTeam("red");
  player.sendCommand("say", { words: ["a", "bc"], times: 2 });
  match.step(10);
  return soundFile(match.replay(), game as Game);
}

export const replayFiles: Target = eachAlone(5, (random) => {
  const sound = random.pick(soundFiles());
  const file = random.int(0, 3) ? forge(random, sound.records) : mutateBytes(random, sound.file);
  try {
    const opened = open(file), { recording } = opened, { game } = sound;
    const replayer = replayerOf(game);
    switch (random.int(0, 4)) {
      case 0:
        infoLines(opened);
        return "described";
      case 1:
        replayer.words(file, findParting(recording, sound.opened.recording)?.tick ?? 0);
        return "compared";
      case 2:
        for (const stint of stintsOf(recording, file)) {
          replayer.verify(fileOfStint(recording, stint), stint.fromTick);
        }
        return "verified";
      case 3: {
        const adapted = new AdaptedMatch(recording.match, rulesOf(game));
        for (const frame of readFrames(recording)) adapted.frameOf(frame);
        return "adapted";
      }
      default:
        Replay.open(file).play(game).seek(random.int(0, 120));
        return "played";
    }
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    return error.tick === undefined ? "refused" : "failed on a tick";
  }
});

function open(file: Uint8Array): Opened {
  return { path: "fuzzed", file, recording: new Recording(file) };
}

/** A file with one record changed, moved or dropped, and with checksums that hold. */
function forge(random: Random, sound: ReturnType<typeof soundFiles>[0]["records"]): Uint8Array {
  const records = sound.map((it) => wrapRecord(it.kind, it.payload));
  const at = random.int(0, sound.length - 1);
  const { kind, payload } = sound[at], change = random.int(0, 9);
  const isJson = kind !== KIND.frames && kind !== KIND.checkpoint;
  if (change === 0) records.splice(at, random.int(1, 2));
  else if (change === 1) records.splice(at, 0, random.pick(records));
  else if (change === 2) records[at] = wrapRecord(random.int(0, 8), payload);
  else if (!isJson) records[at] = wrapRecord(kind, mutateBytes(random, payload));
  else {
    const json = mutateJson(random, JSON.parse(decodeText(payload)));
    records[at] = wrapRecord(kind, encodeText(json));
  }
  return concatBytes([PREAMBLE, ...records]);
}
