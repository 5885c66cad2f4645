// `deno run relay`: puts any client on a bad link.
import { setTimeout as delay } from "node:timers/promises";
import { type Address, formatAddress } from "../../net/host/address.ts";
import { ipOf } from "../../net/host/resolve.ts";
import { NUMBERS } from "../../net/host/server/numbers.ts";
import { conditionsOf, type ProfileName, PROFILES } from "../../net/simulator/profiles.ts";
import { flag, oneLine, onStopSignal, runCommand, RunError, UsageError } from "../command/mod.ts";
import { relayTcp } from "./tcp_relay.ts";
import { type RelayOptions, UdpRelay } from "./udp_relay.ts";

const MS = { placeholder: "MS", min: 0, max: 10_000 } as const;
const SHARE = { placeholder: "SHARE", min: 0, max: 1 } as const;

const SPEC = {
  name: "deno run relay",
  summary:
    "Carries UDP between clients and a server, and delays, loses, repeats and reorders it. " +
    "Each client gets a link of its own, and the settings apply to each direction.",
  flags: {
    listen: flag.address({ default: "127.0.0.1:8777", help: "What the server advertises." }),
    server: flag.address({ default: "127.0.0.1:7777", help: "Where the server is." }),
    ports: flag.integer({
      ...{ min: 1, max: 1024, default: NUMBERS.sockets.default + 1 },
      help: "UDP ports in a row: the server's --workers times --sockets, and 1 for WebTransport.",
    }),
    network: flag.choice(Object.keys(PROFILES) as ProfileName[], {
      help: "A profile, which the flags below change. Without it, a perfect link.",
    }),
    delay: flag.number({ ...MS, help: "The mean one-way delay." }),
    jitter: flag.number({ ...MS, help: "Each datagram's delay is within this of the mean." }),
    loss: flag.number({ ...SHARE, help: "Datagrams lost, as 0.05." }),
    meanRun: flag.number({ min: 1, max: 1000, help: "How many are lost in a row, on average." }),
    duplicates: flag.number({ ...SHARE, help: "Datagrams that arrive twice." }),
    kbits: flag.number({ min: 1, max: 10_000_000, help: "A cap in kbit/s." }),
    seed: flag.integer({ min: 0, max: 2 ** 31 - 1, default: 1, help: "Seeds the links." }),
    duration: flag.number({
      ...{ placeholder: "SECONDS", min: 0.1, max: 1_000_000 },
      help: "Stop after this long. Without it, at Ctrl-C.",
    }),
  },
  notes: "Start the server with --advertise and the relay's address. TCP passes unharmed.",
};

await runCommand(SPEC, async (flags) => {
  const signalled = new Promise(onStopSignal), { ports, seed, duration } = flags;
  const profile = conditionsOf(flags.network ?? {});
  const conditions = {
    delayMs: flags.delay ?? profile.delayMs,
    jitterMs: flags.jitter ?? profile.jitterMs,
    loss: flags.loss ?? profile.loss,
    meanRun: flags.meanRun ?? profile.meanRun,
    duplicates: flags.duplicates ?? profile.duplicates,
    bitsPerSecond: flags.kbits && flags.kbits * 1000,
  };
  const listen = await resolved(flags.listen), server = await resolved(flags.server);
  const { counts } = start({ listen, server, ports, conditions, seed });
  const { delayMs, jitterMs, loss } = conditions, address = formatAddress(flags.listen);
  console.log(
    `Relaying ${address} to ${formatAddress(server)}: ${delayMs} ± ${jitterMs} ms and ` +
      `${+(100 * loss).toFixed(3)}% loss each way. The server needs --advertise ${address}.`,
  );
  await Promise.race(duration ? [signalled, delay(duration * 1000)] : [signalled]);
  console.log(
    `${counts.received} datagrams in and ${counts.delivered} out, for ${counts.clients} clients.`,
  );
});

function start(options: RelayOptions): UdpRelay {
  const { listen, server, ports } = options;
  if (Math.max(listen.port, server.port) + ports > 65536) {
    throw new UsageError(
      `${ports} ports in a row pass 65535. Choose lower ones, or fewer --ports.`,
    );
  }
  const isOneHost = [server.hostname, "0.0.0.0", "::"].includes(listen.hostname);
  if (isOneHost && Math.abs(listen.port - server.port) < ports) {
    throw new UsageError(`The relay could feed itself. Put --listen ${ports} ports from --server.`);
  }
  try {
    relayTcp(listen, server);
    return new UdpRelay(options);
  } catch (error) {
    const cause = error instanceof Deno.errors.AddrInUse ? "a port is in use" : oneLine(error);
    const range = `${formatAddress(listen)}${ports > 1 ? ` to ${listen.port + ports - 1}` : ""}`;
    throw new RunError(`Cannot listen on ${range}: ${cause}. Choose another with --listen.`);
  }
}

async function resolved({ hostname, port }: Address): Promise<Address> {
  try {
    return { hostname: await ipOf(hostname), port };
  } catch {
    throw new RunError(`The name ${hostname} is unknown. Check the address.`);
  }
}
