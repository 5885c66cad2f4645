// Linux's socket calls, through FFI. Numbers and layouts are the same on x64 and arm64.
import { getSystemErrorName } from "node:util";
import { oneLine, RunError } from "../../errors.ts";

export const AF_INET = 2, AF_INET6 = 10;
export const SOCK_DGRAM = 2, SOCK_NONBLOCK = 0o4000, SOCK_CLOEXEC = 0o2000000;
export const SOL_SOCKET = 1, SO_SNDBUF = 7, SO_RCVBUF = 8, SO_TIMESTAMP = 29;
export const IPPROTO_IP = 0, IP_PKTINFO = 8;
export const IPPROTO_IPV6 = 41, IPV6_RECVPKTINFO = 49, IPV6_PKTINFO = 50;
export const EAGAIN = 11;
const CLOCK_REALTIME = 0;

const SYMBOLS = {
  socket: { parameters: ["i32", "i32", "i32"], result: "i32" },
  setsockopt: { parameters: ["i32", "i32", "i32", "buffer", "u32"], result: "i32" },
  bind: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  getsockname: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
  recvmmsg: { parameters: ["i32", "pointer", "u32", "i32", "pointer"], result: "i32" },
  sendmmsg: { parameters: ["i32", "pointer", "u32", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  inet_pton: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
  if_nametoindex: { parameters: ["buffer"], result: "u32" },
  clock_gettime: { parameters: ["i32", "buffer"], result: "i32" },
  __errno_location: { parameters: [], result: "pointer" },
} as const;

/** The system that FFI would run on. */
export interface Platform {
  readonly os: string;
  readonly arch: string;
  readonly library: string;
}

/** The C library, for the thread that opened it. */
export class Libc {
  readonly calls: Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];
  readonly #library: Deno.DynamicLibrary<typeof SYMBOLS>;
  readonly #errno: Int32Array;
  readonly #timespec = new Uint32Array(new ArrayBuffer(16));

  /** Throws a {@linkcode RunError} where it cannot work. */
  constructor({ os, arch, library }: Platform = { ...Deno.build, library: "libc.so.6" }) {
    if (os !== "linux" || !["x86_64", "aarch64"].includes(arch)) {
      throw unusable(`it needs Linux on x64 or arm64, and this is ${os} on ${arch}`);
    }
    if (Deno.permissions.querySync({ name: "ffi" }).state !== "granted") {
      throw unusable("it needs Deno's --allow-ffi");
    }
    try {
      this.#library = Deno.dlopen(library, SYMBOLS);
    } catch (error) {
      throw unusable(`${library} did not load (${oneLine(error)})`);
    }
    this.calls = this.#library.symbols;
    const errno = this.calls.__errno_location()!;
    this.#errno = new Int32Array(Deno.UnsafePointerView.getArrayBuffer(errno, 4));
  }

  /** Why the last call failed. */
  get errno(): number {
    return this.#errno[0];
  }

  /** The result of a call, unless it failed: then it throws an error with the cause as its `name`. */
  check(result: number): number {
    if (result >= 0) return result;
    const name = getSystemErrorName(-this.errno);
    throw Object.assign(new Error(`The system answered ${name}.`), { name });
  }

  /** The clock by which the kernel stamps datagrams. `Date.now` has only whole milliseconds. */
  unixMs(): number {
    const time = this.#timespec;
    this.calls.clock_gettime(CLOCK_REALTIME, time);
    return time[0] * 1e3 + time[2] / 1e6;
  }

  close(): void {
    this.#library.close();
  }
}

function unusable(cause: string): RunError {
  return new RunError(`Cannot use --udp batch: ${cause}. Without that flag, UDP works everywhere.`);
}
