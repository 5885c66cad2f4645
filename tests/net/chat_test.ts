import { assert, assertEquals, assertLessOrEqual, assertThrows } from "@std/assert";
import { type ChatLine, defineGame, input, OfflineMatch, openChat } from "../../mod.ts";
import { MAX_DATAGRAM_BYTES } from "../../net/protocol/limits.ts";
import type { SimulatorOptions } from "../../net/simulator/simulator.ts";
import { bushes } from "./bushes.ts";
import { assertSound, scene, secondsUntilLive, warmMatch } from "./scene.ts";
import { serverMessages, tapUp } from "./wiretap.ts";

const parlour = defineGame({
  name: "parlour",
  version: 1,
  tickRate: 20,
  maxPlayers: 6,
  room: { teams: ["red", "blue"] },
  chat: true,
  input: { wave: input.button() },
  step(_, { commands }) {
    assertEquals(commands, []);
  },
});

/** Seats 0 and 2 are red, and 1 and 3 blue. */
function talk(options: SimulatorOptions = {}) {
  const match = warmMatch(parlour, { players: 0, bots: false, ...options });
  const heard: string[][] = [],
    chats = [0, 1, 2, 3].map(() => {
      const lines = heard[heard.length] = [] as string[];
      const chat = openChat(match.join(), ({ text }) => lines.push(text));
      secondsUntilLive(match, heard.length - 1);
      return chat;
    });
  match.run({ seconds: 1 });
  return { match, chats, heard };
}

Deno.test("a line reaches its speaker and those whom it is for, and no byte goes to another", () => {
  const { match, chats, heard } = talk(), overheard: string[] = [];
  match.peers[3].tamperDown = (datagram) => {
    overheard.push(...serverMessages(datagram).map(({ type }) => type));
    return datagram;
  };
  chats[0].send("red", { to: "team" });
  chats[0].send("one", { to: 1 });
  match.run({ seconds: 1 });
  assert(!overheard.includes("chat"));
  chats[3].send("all");
  match.run({ seconds: 1 });
  assertEquals(heard, [["red", "one", "all"], ["one", "all"], ["red", "all"], ["all"]]);
});

Deno.test("lines come once and in order, over an awful link and through outages", () => {
  for (let seed = 1; seed <= 3; seed++) {
    const { match, chats, heard } = talk({ network: "awful", seed }), said: string[] = [];
    match.peers[2].tamperDown = (it) => (assertLessOrEqual(it.length, MAX_DATAGRAM_BYTES), it);
    for (let i = 0; i < 24; i++) {
      said.push(`${i} <b>é</b>`.padEnd(8 * i, "!"));
      assert(chats[0].send(said[i], { to: "team" }));
      if (i === 5 || i === 15) match.cut(i === 5 ? 0 : 2, { seconds: 3 });
      match.run({ seconds: 0.5 });
    }
    match.run({ seconds: 30, until: () => heard[0].length + heard[2].length === 48 });
    assertEquals(heard, [said, [], said, []], `seed ${seed}`);
  }
});

Deno.test("a flood waits its turn at the speaker, and a listener who is away keeps the newest", () => {
  const { match, chats, heard } = talk();
  assertEquals(Array.from({ length: 20 }, () => chats[0].send("!")).filter(Boolean).length, 16);
  match.run({ seconds: 2 });
  assertLessOrEqual(heard[1].length, 10);
  match.run({ seconds: 4 });
  match.cut(1, { seconds: 13 });
  for (let i = 0; i < 24; i++) {
    for (const seat of [0, 2, 3]) chats[seat].send(`${seat} ${i}`);
    match.run({ seconds: 0.5 });
  }
  match.run({ seconds: 5 });
  assertEquals([heard[0].length, heard[1].slice(16)], [16 + 72, heard[0].slice(-64)]);
});

Deno.test("chat goes on after a reload of the page, and after a crash of the server", () => {
  const { match, chats, heard } = talk(), reloaded: ChatLine[] = [];
  chats[0].send("before");
  match.run({ seconds: 1 });
  match.restartClient(0);
  const chat = openChat(match.clients[0], (line) => reloaded.push(line));
  secondsUntilLive(match, 0);
  chat.send("reloaded");
  match.run({ seconds: 1 });
  match.restartServer(match.simulation);
  match.run({ seconds: 4 });
  chat.send("restored", { to: 1 });
  match.run({ seconds: 1 });
  assertEquals(heard[1], ["before", "reloaded", "restored"]);
  assertEquals(reloaded.at(-1), { seat: 0, name: "Player 1", to: 1, text: "restored" });
});

Deno.test("a client that has not asked is sent no chat, and a spectator only what is for all", () => {
  const { match, chats } = talk(), watched: string[] = [];
  match.join();
  match.peers[4].tamperDown = (datagram) => {
    assert(serverMessages(datagram).every(({ type }) => type !== "chat"));
    return datagram;
  };
  const watcher = openChat(match.join({ spectate: true }), ({ text }) => watched.push(text));
  match.run({ seconds: 1 });
  chats[0].send("team", { to: "team" });
  chats[0].send("all");
  assertEquals(watcher.send("boo"), false);
  match.run({ seconds: 1 });
  assertEquals(watched, ["all"]);
});

Deno.test("without teams, a team is an audience", () => {
  const match = warmMatch(bushes(), { players: 4, bots: false }), seats: number[] = [];
  const chats = match.clients.map((it) => openChat(it, () => seats.push(it.seat!)));
  match.run({ seconds: 1 });
  chats[match.clients.findIndex(({ seat }) => seat === 1)].send("hush", { to: "team" });
  match.run({ seconds: 1 });
  assertEquals(seats.sort(), [1, 3]);
});

Deno.test("chat that makes no sense, or that the game lacks, is a violation and harms nobody", () => {
  for (const match of [talk().match, scene()]) {
    assertSound(match as ReturnType<typeof scene>);
    const bytes = Uint8Array.of(0, 1, 0, 99);
    tapUp(match.peers[0] as never, (messages) => [...messages, { type: "chat", bytes }]);
    match.run({ seconds: 0.2 });
    assert(match.counters.violations > 0 && !match.room.closedFor);
  }
});

Deno.test("a mistake is told at once", () => {
  assertThrows(() => openChat(scene().clients[0], () => {}), TypeError, "Add chat: true");
  const { match, chats: [chat] } = talk();
  const offline = new OfflineMatch(match.clients[0].game);
  for (const it of [offline, offline.addPlayer()]) {
    assertThrows(() => openChat(it as never, () => {}), TypeError, "offline match has no chat");
  }
  assertThrows(() => openChat(match.clients[0], () => {}), TypeError, "open already");
  assertThrows(() => chat.send("é".repeat(101)), RangeError, "up to 200 bytes");
  assertThrows(() => chat.send("hi", { to: 6 }), RangeError, "not to 6");
  assertEquals(chat.send("hi", { from: 1 }), false);
});
