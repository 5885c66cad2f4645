import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { killRounds } from "../../bench/crash/rounds.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import type { MatchResult, ServerOptions } from "../../host.ts";
import { Replay } from "../../mod.ts";
import { DataDirectory } from "../../net/host/journal/data_directory.ts";
import { MAX_BACKLOG_BYTES, ReplayFile } from "../../net/lobby/matches/replay_file.ts";
import { epochChunk } from "../../net/lobby/matches/saved_replay.ts";
import { concatBytes } from "../../net/record/container.ts";
import { Recording } from "../../net/record/recording.ts";
import { verify } from "../../net/record/verify.ts";
import { grant, host, join } from "../host/support.ts";
import { freePort, Process, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import tally, { defineTally } from "./games/tally.ts";
import { play, Recorded, replayPaths, returnAfter, TALLY, verified } from "./support.ts";

function keeping(data: string, options: Partial<ServerOptions> = {}) {
  return host({ game: TALLY, data, ...options });
}

/** Leaves a match in `data` as a server that died would. */
function leaveLive(data: string, id: string, file: Uint8Array): string {
  Deno.mkdirSync(`${data}/live`, { recursive: true });
  Deno.writeTextFileSync(`${data}/live/${id}`, "");
  Deno.writeFileSync(`${data}/${id}.replay`, file);
  return `${data}/${id}.replay`;
}

/** Stands between the journal and the disk, until it is disposed of. */
function interceptWrites(write: (real: (count: number) => Promise<number>) => Promise<number>) {
  const { prototype } = Deno.FsFile, real = prototype.write;
  prototype.write = function (bytes) {
    return write((count) => real.call(this, bytes.subarray(0, count)));
  };
  return { [Symbol.dispose]: () => void (prototype.write = real) };
}

Deno.test("after kill -9 and a restart, players are back in their seats and every file verifies", async () => {
  const rounds = await killRounds({ rounds: 2, players: 3, seats: 2, seed: 1 });
  assertEquals(rounds.map(({ rooms }) => rooms), [2, 2]);
});

Deno.test("a server that is stopped and started again loses no tick, also with workers", async () => {
  using data = scratchFolder();
  const port = freePort();
  await using first = await keeping(data.path, { port });
  using player = await play(first, { room: "den" });
  await player.scores(3);
  await using later = new AsyncDisposableStack();
  await returnAfter([player], async () => {
    await first.stop();
    const second = later.use(await keeping(data.path, { port, workers: 2 }));
    const [closed, restored] = [await first.logged("closed"), await second.logged("restored")];
    assertEquals([restored.fields!.tick, restored.fields!.epoch], [closed.fields!.tick, 2]);
  });
  await later.disposeAsync();
  assertEquals(replayPaths(data.path).map((path) => verified(path).cutShort), [false]);
});

Deno.test("a result that a crash kept from the backend is delivered after the restart, and then no more", async () => {
  using data = scratchFolder();
  const options = JSON.stringify({ data: data.path });
  await using doomed = new Process(Deno.execPath(), [
    ...["run", "-A", "tests/record/stuck_backend.ts", options],
  ]);
  using player = await play({ url: (await doomed.printed(/http:\S+/))[0] });
  await player.scores(2);
  player.sendCommand("finish");
  const offered = JSON.parse((await doomed.printed(/offered (.*)\n/))[1]);
  await doomed.stop("SIGKILL");

  const results: MatchResult[] = [], onResult = (result: MatchResult) => results.push(result);
  // Even a server that can no longer run the match.
  await using patched = await keeping(data.path, { onResult, game: defineTally({ version: 2 }) });
  await until("the result", () => results.length);
  await patched.stop();
  await (await keeping(data.path, { onResult })).stop();
  assertEquals(results, [offered]);
  assertEquals(offered.result, { scores: [2] });
});

Deno.test("a full disk is reported, play goes on, the result is told, and new rooms wait", async () => {
  using data = scratchFolder();
  const results: MatchResult[] = [];
  await using server = await keeping(data.path, { onResult: (result) => results.push(result) });
  using player = await play(server);
  const readiness = async () => {
    const response = await fetch(`${server.url}/readyz`);
    return await response.body!.cancel(), response.status;
  };
  {
    let freeBytes = 5;
    using _full = interceptWrites(async (write) => {
      if (freeBytes === 0) throw new Error("No space left on device (os error 28)");
      freeBytes--;
      return await write(1);
    });
    assertMatch((await server.logged("disk-failed")).message, /No space left on device\. Play/);
    await player.scores();
    player.sendCommand("finish");
    await until("the result", () => results.length);
    assertEquals(await readiness(), 503);
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    assertMatch(metrics, /^tickwire_store_failing\{store="disk"\} 1$/m);
    assertMatch(metrics, /^tickwire_store_errors_total\{event="result-unstored"\} 1$/m);
  }
  await server.logged("disk-recovered");
  assertEquals(await readiness(), 200);
  assertEquals(verified(replayPaths(data.path)[0]).result, { scores: [1] });
});

Deno.test("a match that finished on a full disk is told, and does not come back", async () => {
  using data = scratchFolder();
  const results: MatchResult[] = [], onResult = (result: MatchResult) => results.push(result);
  await using server = await keeping(data.path, { onResult });
  using player = await play(server);
  await player.scores();
  {
    using _full = interceptWrites(() => Promise.reject(new Error("No space left on device")));
    player.sendCommand("finish");
    await server.logged("finished");
    await server.stop();
  }
  await using restarted = await keeping(data.path, { onResult });
  assertEquals([await restarted.rooms(), results.map((it) => it.result)], [[], [{ scores: [1] }]]);
  assertEquals([...Deno.readDirSync(`${data.path}/live`)], []);
});

Deno.test("a disk that hangs holds up no tick", async () => {
  using data = scratchFolder();
  await using server = await keeping(data.path);
  using player = await play(server);
  const { promise: mended, resolve: mend } = Promise.withResolvers<void>();
  let writes = 0;
  using _hung = interceptWrites((write) => (writes++, mended.then(() => write(Infinity))));
  await until("a write", () => writes);
  await player.playsOn(30);
  assertEquals(writes, 1);
  mend();
  await server.stop();
  assertEquals(verified(replayPaths(data.path)[0]).cutShort, false);
});

Deno.test("what waits for a disk is bounded, and the replay goes on after a gap", async () => {
  using data = scratchFolder();
  const directory = await DataDirectory.open(data.path), file = new ReplayFile(directory, "m");
  const recorded = new Recorded(tally).run(11), { chunks } = (recorded.end(), recorded);
  const second = chunks.findLastIndex((chunk) => chunk.isCheckpoint);
  const flood = { bytes: new Uint8Array(MAX_BACKLOG_BYTES), isCheckpoint: false };
  const kept = chunks.toSpliced(second, 0, flood).map((chunk) => file.append(chunk));
  assertEquals(kept.indexOf(false), second + 1);
  await file.write();
  file.close();
  directory.close();
  const replay = Replay.open(Deno.readFileSync(directory.replayPath("m")));
  assertEquals([replay.gaps, replay.cutShort], [[{ firstTick: 1, lastTick: 600 }], false]);
});

Deno.test("a torn record is dropped, and a damaged file is left as it is", async () => {
  using data = scratchFolder();
  const file = (id: string) => new Recorded(tally, { id }).run(2).file;
  const torn = leaveLive(data.path, "torn", file("torn").subarray(0, -3));
  const damage = file("damaged").with(500, 0x55).with(501, 0xaa);
  const damaged = leaveLive(data.path, "damaged", damage);
  await using server = await keeping(data.path);
  assertEquals((await server.rooms()).map(({ match }) => match), ["torn"]);
  assertMatch((await server.logged("replay-cut")).message, /goes on from tick 11\d/);
  assertMatch((await server.logged("restore-failed")).message, /kept: The file is damaged at/);
  await server.stop();
  assertEquals(Deno.readFileSync(damaged), damage);
  assertEquals(verified(torn).cutShort, false);
});

Deno.test("a room's epoch rises past that of every earlier one, however long ago", async () => {
  using data = scratchFolder();
  const { chunks } = new Recorded(tally, { id: "old" }).run(11);
  const file = concatBytes(chunks.toSpliced(9, 0, epochChunk(7)).map(({ bytes }) => bytes));
  leaveLive(data.path, "old", file);
  await using server = await keeping(data.path);
  assertEquals((await server.rooms())[0].epoch, 8);
});

Deno.test("a match of another version is closed whole, and its players are told why", async () => {
  using data = scratchFolder();
  await using original = await keeping(data.path);
  const game = rulesOf(tally).identity, { resume } = await grant(original, { game });
  await original.stop();
  await using patched = await keeping(data.path, { game: defineTally({ version: 2 }) });
  assertMatch((await patched.logged("restore-failed")).message, /version 1 of tally, not 2/);
  assertEquals(await patched.rooms(), []);
  const reply = await join(patched, { game, resume });
  assert("refused" in reply && reply.refused === "ended" && !reply.retry);
  assertMatch(reply.message, /^That match is over.*version 1 of tally, not 2\.$/);
  await patched.stop();
  const [path] = replayPaths(data.path);
  assertEquals([verified(path).cutShort, new Recording(Deno.readFileSync(path)).isOver], [
    false,
    true,
  ]);
  assertEquals([...Deno.readDirSync(`${data.path}/live`)], []);
});

Deno.test("a match is kept for its own game", async () => {
  using data = scratchFolder();
  leaveLive(data.path, "old", new Recorded(tally, { id: "old" }).run(1).file);
  await using mistaken = await keeping(data.path, { game: arena });
  assertMatch((await mistaken.logged("restore-failed")).message, /kept: .*"tally", not "arena"/);
  assertEquals(await mistaken.rooms(), []);
  await mistaken.stop();
  await using original = await keeping(data.path);
  assertEquals((await original.rooms()).length, 1);
});

Deno.test("two servers cannot share a directory", async () => {
  using data = scratchFolder();
  await using first = await keeping(data.path);
  await assertRejects(() => keeping(data.path), Error, "Another server is using");
  await first.stop();
  await (await keeping(data.path)).stop();
  await assertRejects(() => keeping(`${data.path}/lock`), Error, "Choose another --data.");
});

Deno.test("a game that throws leaves a replay that repeats the fault, and is not restored", async () => {
  using data = scratchFolder();
  await using server = await keeping(data.path);
  using saboteur = await play(server, { room: "doomed" });
  using bystander = await play(server, { room: "calm" });
  saboteur.sendCommand("throw");
  const { match, tick } = (await server.logged("fault")).fields!;
  await bystander.playsOn();
  await server.stop();
  const recording = new Recording(Deno.readFileSync(`${data.path}/${match}.replay`));
  assertEquals(recording.fault!.tick, tick);
  assertMatch(String(verify(recording, tally)?.thrown), /The abacus fell over/);
  await using restarted = await keeping(data.path);
  assertEquals((await restarted.rooms()).map(({ name }) => name), ["calm"]);
});

Deno.test("the key of resume tokens is its owner's alone, and in no replay", async () => {
  using data = scratchFolder();
  await using server = await keeping(data.path);
  using _player = await play(server);
  await server.stop();
  const key = `${data.path}/resume.key`, hex = (path: string) => Deno.readFileSync(path).toHex();
  if (Deno.build.os !== "windows") assertEquals(Deno.statSync(key).mode! & 0o077, 0);
  assert(!hex(replayPaths(data.path)[0]).includes(hex(key)));
});
