// A visit alone, against a model of a server: no DOM and no network.
import { assert, assertEquals } from "@std/assert";
import { Random } from "../../../engine/math/random.ts";
import { ROOM_NAME } from "../../../net/protocol/join.ts";
import { invitationTo, joinOf, mendRoomName, roomIn, visitAt } from "../../../ui/page/visit.ts";
import { SEATS, Server, settle, Tab } from "./model.ts";

const REFUSALS = [
  "game",
  "protocol",
  "admission",
  "forbidden",
  "fault",
  "unreachable",
  "unheard of",
];
const ADDRESSES = ["", "", "?room=a", "?room=b&mode=lockstep", "?join=a", "?spectate=a"]
  .concat("?spectate", "?room=caf%C3%A9", "?spectate=%D0%B4%D0%BE%D0%BC", "?name=Given");

/** One evening of up to five tabs. Each step does something, and checks what must follow from it. */
function evening(seed, done) {
  const random = new Random(seed), pick = (list) => list[Math.floor(random.float() * list.length)];
  const server = new Server({ hasRematch: seed % 2 === 0 }), tabs = [];
  const wait = () => settle(server, tabs);
  const open = (search) => tabs[tabs.push(new Tab(server, search, `Guest ${tabs.length}`)) - 1];
  const roomOf = (tab) => tab.place && !tab.visitor.next && server.rooms.get(tab.place.room);
  const inside = (room) => tabs.filter((tab) => roomOf(tab) === room && !tab.visitor.afterwards);
  const takesPlayers = (room) =>
    !room.isLocked && (!room.outcome || server.hasRematch) &&
    room.places.filter((it) => it.seat !== undefined).length < SEATS;
  const isPlayer = (tab) => tab.place.seat !== undefined;
  /** Those who have seen each other in the room, unless others are waiting for its seats. */
  const friendsIn = (room) => {
    const friends = inside(room), isAskedFor = (it) => !it.closed && !it.place;
    const isClear = !server.connections.some(isAskedFor) && friends.length === room.places.length &&
      !tabs.some((tab) => tab.visitor.afterwards);
    return isClear && friends.length > 1 && friends.some(isPlayer) ? friends : undefined;
  };
  const assertTogether = (friends, room, before) => {
    wait();
    assertEquals(friends.map(standing), before);
    assert(friends.every((tab) => tab.place.room === room.name));
  };
  const standing = (tab) => [tab.place?.room, tab.place && isPlayer(tab), tab.connection.name];
  /** Runs `act`, which must do nothing but fail, while the server refuses everyone. */
  const refusing = (act) => {
    server.refusal = pick(REFUSALS);
    act();
    wait();
    server.refusal = undefined;
  };

  const steps = {
    arrive: () => tabs.length < 5 && open(pick(ADDRESSES)),
    rename(tab) {
      const { connection, place } = tab, name = `Имя ${random.bits() % 1000}`;
      tab.visitor.rename(` ${name}\u202e`);
      server.turn();
      if (!place || tab.visitor.next) return false;
      wait();
      assert(tab.connection === connection, "a name costs no seat");
      assertEquals([tab.place, connection.name], [place, name]);
    },
    watch(tab, room) {
      if (!room || !isPlayer(tab) || room.outcome) return false;
      const { seat } = tab.place;
      tab.visitor.takeRole("watch");
      wait();
      assert(server.rooms.get(room.name) === room, "watching closes no room");
      assertEquals(tab.place, { room: room.name, seat: undefined });
      assert(/gave up your seat/.test(tab.notice.title));
      assert(!room.places.some((it) => it.seat === seat && it.connection.closed), "no ghost");
    },
    play(tab, room) {
      if (!room || isPlayer(tab) || (room.outcome && !server.hasRematch)) return false;
      const hasSeat = takesPlayers(room), { name } = tab.visitor.visit;
      tab.visitor.takeRole("play");
      wait();
      assertEquals(standing(tab), [room.name, hasSeat, name]);
      assert(hasSeat || /full|locked/.test(tab.notice.title));
      if (hasSeat) assertEquals(!!tab.connection.place.agrees, !!room.outcome, "Play means play");
    },
    reload(tab, room) {
      const { place } = tab, { name } = tab.visitor.visit;
      tab.reload();
      if (!room) return false;
      wait();
      assertEquals([tab.place, tab.connection.name], [place, name]);
    },
    invite(tab, room) {
      if (!room || !takesPlayers(room) || tabs.length >= 5) return false;
      // An invitation, or else the address bar.
      const link = isPlayer(tab) && pick([true, false]) ? tab.search : invitationTo(room.name);
      const friend = open(link);
      wait();
      assertEquals([friend.place?.room, isPlayer(friend)], [room.name, true]);
    },
    mistype(tab, room) {
      if (!room) return false;
      const { place } = tab;
      tab.visitor.enter("nowhere");
      wait();
      assertEquals([tab.place, server.rooms.has("nowhere")], [place, false]);
      assert(tab.notice.title.includes("nowhere"));
      tab.visitor.stay();
    },
    playAgain(_, room) {
      const friends = room && !room.outcome && friendsIn(room);
      if (!friends) return false;
      const before = friends.map(standing), eager = friends.filter(() => pick([true, false]));
      const press = (tab) => {
        if (tab.connection.seat !== undefined) tab.visitor.playAgain();
        else if (!server.hasRematch) tab.visitor.takeRole("watch");
        wait();
      };
      server.finish(room);
      eager.forEach(press);
      if (!server.hasRematch) server.close(room, "finished");
      wait();
      friends.filter((tab) => !eager.includes(tab)).forEach(press);
      if (server.hasRematch) server.rematch(room);
      assertTogether(friends, room, before);
    },
    end(_, room) {
      if (!room) return false;
      if (!room.outcome) server.finish(room);
      else if (server.hasRematch && pick([true, false])) server.rematch(room);
      else server.close(room, "finished");
    },
    crash(_, room) {
      const friends = room && !room.outcome && friendsIn(room), before = friends?.map?.(standing);
      server.crash();
      if (!friends) return false;
      assertTogether(friends, room, before);
    },
    restart(_, room) {
      const friends = room && !room.outcome && friendsIn(room), before = friends?.map?.(standing);
      for (const it of server.rooms.values()) server.close(it, "stopped");
      if (!friends) return false;
      // The others press nothing.
      for (const tab of friends) if (pick([true, false])) tab.reload();
      assertTogether(friends, room, before);
    },
    lock: (_, room) => !!room && void (room.isLocked = !room.isLocked),
    remove: (tab, room) =>
      !!room && server.remove(tab.connection.place, pick(["removed", "replaced"])),
    refuse(tab, room) {
      const { place } = tab;
      if (!room || room.outcome || pick([true, false])) return refusing(() => tab.reload());
      refusing(() => tab.visitor.takeRole(isPlayer(tab) ? "watch" : "play"));
      assertEquals(tab.place, place, "a move that is refused costs nothing");
    },
    pressAny: (tab) => void pick(tab.notice?.actions ?? [])?.run(),
    getOut(tab) {
      if (tab.place) return false;
      // The first button of each card, or the final screen's, and never more than three.
      for (let presses = 0; !tab.place; presses++) {
        assert(presses < 3, `stuck at ${JSON.stringify(tab.notice)}`);
        if (tab.notice) tab.notice.actions[0].run();
        else tab.visitor.playAgain();
        wait();
        for (const it of server.rooms.values()) {
          if (it.outcome && !server.hasRematch) server.close(it, "finished");
        }
        wait();
      }
    },
  };

  open(pick(ADDRESSES));
  const story = [];
  try {
    for (let i = 0; i < 60; i++) {
      wait();
      for (const { notice, place, connection, search, visitor: { visit } } of tabs) {
        assert(place || notice?.actions.length > 0 || connection.outcome, "there is a button");
        assert(!place || !notice || notice.isAside, "no card hides a match that is running");
        assert(!/operator/.test(`${notice?.title} ${notice?.text}`), "it speaks to a player");
        const { room, isWatching } = visitAt(search, { name: "" });
        assertEquals([room, isWatching], [visit.room, visit.isWatching], "the address says where");
      }
      const name = pick(Object.keys(steps)), tab = pick(tabs);
      story.push(`${name} ${tabs.indexOf(tab)} (${tab.search})`);
      if (steps[name](tab, roomOf(tab)) !== false) done[name] = (done[name] ?? 0) + 1;
    }
  } catch (cause) {
    throw new Error(`Seed ${seed}: ${story.join(", ")}`, { cause });
  }
  return Object.keys(steps);
}

Deno.test("in random visits friends stay together, and nobody meets a dead end", () => {
  const done = {}, [steps] = Array.from({ length: 300 }, (_, seed) => evening(seed, done));
  assertEquals(steps.filter((name) => !(done[name] >= 30)), [], JSON.stringify(done));
});

Deno.test("?room= opens its room, and an invitation or a spectator's link does not", () => {
  const joinAt = (search, defaults) => {
    const { room, spectate, create } = joinOf(visitAt(search, { name: "", ...defaults }));
    return [room, spectate, create];
  };
  assertEquals(joinAt(""), [undefined, false, undefined]);
  assertEquals(joinAt("?room=a"), ["a", false, undefined]);
  assertEquals(joinAt("?join=a"), ["a", false, false]);
  assertEquals(joinAt("?room=a&spectate"), ["a", true, undefined]);
  assertEquals(joinAt("?room=a&spectate=b"), ["b", true, undefined]);
  assertEquals(joinAt("", { room: "own", create: false }), ["own", false, false]);
  assertEquals(joinAt("?room=a", { room: "own", spectate: true }), ["a", true, undefined]);
});

Deno.test("a press at the final whistle counts, though the rematch is offered a moment later", () => {
  for (const search of ["?join=a", "?spectate=a"]) {
    for (const role of ["play", "watch"]) {
      const server = new Server({ hasRematch: true }), host = new Tab(server, "?room=a", "Host");
      const tab = new Tab(server, search, "Quick");
      settle(server, [host, tab]);
      server.finish(server.rooms.get("a"));
      if (role === "play") tab.visitor.playAgain();
      else tab.visitor.takeRole("watch");
      settle(server, [host, tab]);
      assertEquals(
        [tab.place.seat, tab.connection.place.agrees, tab.visitor.afterwards],
        role === "play" ? [1, true, undefined] : [undefined, undefined, undefined],
        `${search}, ${role}`,
      );
    }
  }
});

Deno.test("one who was alone in a public room plays again in a public room", () => {
  for (const hasInvited of [false, true]) {
    const server = new Server(),
      tab = new Tab(server, "", "Solo"),
      wait = () => settle(server, [tab]);
    wait();
    if (hasInvited) tab.visitor.invite();
    wait();
    const [room] = server.rooms.values();
    server.finish(room);
    server.close(room, "finished");
    tab.visitor.playAgain();
    wait();
    const [next] = server.rooms.values();
    assertEquals([next.isPrivate, next.name === room.name], [hasInvited, hasInvited]);
  }
});

Deno.test("one who was alone hears of a restart, in whichever room that leads to", () => {
  for (const search of ["", "?room=own"]) {
    const server = new Server(), tab = new Tab(server, search, "Solo");
    settle(server, [tab]);
    server.close(server.rooms.get(tab.place.room), "stopped");
    settle(server, [tab]);
    assertEquals([tab.place.seat, tab.notice.title], [0, "The server was restarted"]);
  }
});

Deno.test("a link for one match that is over says so, and offers nothing that cannot work", () => {
  const tab = new Tab(new Server(), "?join=final", "Ann");
  tab.connection.close("finished");
  assertEquals([tab.notice.title, tab.notice.actions], ["This link was for one match", []]);
});

Deno.test("a code can be typed or pasted, and a name that no room can have is mended", () => {
  for (const text of [" k3 ", "http://a.example/?join=k3#x", "/?mode=a&room=k3", "?spectate=k3 "]) {
    assertEquals(roomIn(text), "k3");
  }
  assertEquals(["café", "our room", "a/b"].map(mendRoomName), ["cafe", "our-room", "a-b"]);
  const mended = ["дом", "дым", "🎉", " ", "x".repeat(65), "x".repeat(66)].map(mendRoomName);
  assertEquals(new Set(mended.filter((name) => ROOM_NAME.test(name))).size, 6);
});
