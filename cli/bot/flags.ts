import { MAX_JOIN_DATA_BYTES } from "../../engine/game/frame.ts";
import { encodeText } from "../../engine/state/text.ts";
import { serverUrl } from "../../net/connect/servers.ts";
import { parseAddress } from "../../net/host/address.ts";
import { ROOM_NAME } from "../../net/protocol/join.ts";
import { type ProfileName, PROFILES } from "../../net/simulator/profiles.ts";
import { flag, type FlagValues } from "../command/mod.ts";
import { THRESHOLD_FLAGS } from "./thresholds.ts";

const SECONDS = { placeholder: "SECONDS", min: 0, max: 1_000_000 } as const;

/** In the order of `--help`. `planRun` checks them against each other. */
export const BOT_FLAGS = {
  server: flag.custom({
    placeholder: "HOST:PORT|URL",
    default: "127.0.0.1:7777",
    help: "Where the server's HTTP is.",
    expected: "a host and a port, such as 127.0.0.1:7777, or an HTTP URL",
    parse(text) {
      const url = parseAddress(text) ? `http://${text}` : text;
      return /^https?:\/\//i.test(url) && URL.canParse(url) ? serverUrl(url).href : undefined;
    },
  }),
  game: flag.text({
    placeholder: "NAME|PATH",
    default: "arena",
    help: "arena, football, lanes, or the path of a game's module or folder.",
  }),
  bots: flag.integer({ min: 1, max: 100_000, default: 1, help: "How many clients to run." }),
  room: flag.custom({
    placeholder: "NAME",
    help: "The room to join or open. Without it, the bots fill public rooms.",
    expected: "1 to 64 letters, digits, - or _",
    parse: (text) => ROOM_NAME.test(text) ? text : undefined,
  }),
  admissionData: flag.list(flag.custom({
    placeholder: "TEXT",
    help: "What the game's joined change gets as its data, such as a loadout or a team. " +
      "Several are dealt to the bots in turn. It needs TICKWIRE_SECRET.",
    expected: `text of up to ${MAX_JOIN_DATA_BYTES} bytes in UTF-8`,
    parse: (text) => encodeText(text).length <= MAX_JOIN_DATA_BYTES ? text : undefined,
  })),
  duration: flag.number({
    ...SECONDS,
    min: 0.1,
    help: "The whole run, ramp and warm-up included. Without it, until Ctrl-C.",
  }),
  ramp: flag.number({
    ...SECONDS,
    help: "Spread the joins over this long. Default: 100 a second.",
  }),
  warmup: flag.number({
    ...SECONDS,
    default: 3,
    help: "Time after the ramp that rates and means leave out. If no more is left, half of that.",
  }),
  mode: flag.choice(["rollback", "lockstep"], {
    default: "rollback",
    help: "Whether the bots predict, or play only confirmed ticks.",
  }),
  catchUp: flag.choice(["fast-forward", "jump"], {
    default: "fast-forward",
    help: "How a backlog is played.",
  }),
  transport: flag.choice(["udp", "websocket"], { default: "udp", help: "What carries datagrams." }),
  network: flag.choice(Object.keys(PROFILES) as ProfileName[], {
    help: "A simulated link in front of each bot.",
  }),
  session: flag.text({
    placeholder: "FILE",
    help: "Keep the seats at the end, and return to those that this file names.",
  }),
  seed: flag.integer({
    min: -(2 ** 31),
    max: 2 ** 32 - 1,
    help: "Seeds the bots' choices, their simulated links and churn. Default: at random.",
  }),
  workers: flag.integer({ min: 1, max: 256, default: 1, help: "Threads that run bots." }),
  churn: flag.toggle({ help: "Make bots drop out, restart, and give way to newcomers." }),
  churnEvery: flag.number({
    ...SECONDS,
    min: 0.1,
    default: 20,
    help: "With --churn, how long a bot plays between two of those, on average.",
  }),
  rematch: flag.toggle({ help: "Make bots agree to each rematch, and so stay in their rooms." }),
  json: flag.toggle({ help: "End with one line of JSON in place of the summary." }),
  ...THRESHOLD_FLAGS,
};

/** The flags' values in one call. */
export type BotFlags = FlagValues<typeof BOT_FLAGS>;
