// A wire with a fixed delay between two TUN devices: `delay_line.ts DEVICE DEVICE DELAY_MS`.
// It carries whole IP packets, so TCP's acknowledgements and retransmissions take the delay too.
// It needs no netem in the kernel. It prints a line once the devices exist, and ends with its
// standard input.

const { symbols: libc } = Deno.dlopen("libc.so.6", {
  open: { parameters: ["buffer", "i32"], result: "i32" },
  ioctl: { parameters: ["i32", "u64", "buffer"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "i32" },
  ppoll: { parameters: ["buffer", "u64", "buffer", "pointer"], result: "i32" },
});

const O_RDWR_NONBLOCK = 0x802;
const TUNSETIFF = 0x400454can;
const IFF_TUN_NO_PI = 0x1001;
const POLLIN = 1;
const STDIN = 0;
/** Packets in flight, at most. More are dropped, as by a router. */
const MAX_PACKETS = 10_000;

const encoder = new TextEncoder();

function openTun(name: string): number {
  const request = new Uint8Array(40);
  encoder.encodeInto(name, request);
  new Uint16Array(request.buffer)[8] = IFF_TUN_NO_PI;
  const fd = libc.open(encoder.encode("/dev/net/tun\0"), O_RDWR_NONBLOCK);
  if (fd >= 0 && libc.ioctl(fd, TUNSETIFF, request) === 0) return fd;
  console.error("no TUN device can be made");
  Deno.exit(1);
}

/** Sleeps until a device has a packet or `ms` have passed. False once standard input has ended. */
function wait(devices: number[], ms: number): boolean {
  const polled = Int32Array.from([STDIN, ...devices].flatMap((fd) => [fd, POLLIN]));
  const timeout = BigInt64Array.of(0n, BigInt(Math.ceil(Math.min(Math.max(ms, 0), 500) * 1e6)));
  libc.ppoll(polled, BigInt(polled.length / 2), timeout, null);
  return polled[1] >>> 16 === 0;
}

const devices = Deno.args.slice(0, 2).map(openTun);
const delayMs = Number(Deno.args[2]);
const inFlight: { dueMs: number; to: number; packet: Uint8Array<ArrayBuffer> }[] = [];
const buffer = new Uint8Array(2048);
console.log("ready");

while (wait(devices, (inFlight[0]?.dueMs ?? Infinity) - performance.now())) {
  devices.forEach((from, i) => {
    for (let size; (size = libc.read(from, buffer, BigInt(buffer.length))) > 0;) {
      if (inFlight.length === MAX_PACKETS) continue;
      const dueMs = performance.now() + delayMs;
      inFlight.push({ dueMs, to: devices[1 - i], packet: buffer.slice(0, size) });
    }
  });
  while (inFlight[0]?.dueMs <= performance.now()) {
    const { to, packet } = inFlight.shift()!;
    libc.write(to, packet, BigInt(packet.length));
  }
}
