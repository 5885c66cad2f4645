import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { helpText } from "../../cli/command/help.ts";
import { flag, oneLine, parseCall, UsageError } from "../../cli/command/mod.ts";

const spec = {
  name: "demo",
  summary: "A command to test.",
  environment: true,
  flags: {
    tickRate: flag.integer({ help: "Ticks in a second.", min: 10, max: 120, default: 60 }),
    duration: flag.number({ help: "How long.", min: 0, max: 100 }),
    mode: flag.choice(["rollback", "lockstep"], { help: "How to play.", default: "rollback" }),
    server: flag.address({ help: "Where.", default: "127.0.0.1:7777" }),
    origin: flag.list(flag.text({ help: "Who may call." })),
    json: flag.toggle({ help: "Print JSON." }),
  },
};

function parse(line: string, variables: Record<string, string> = {}, operands?: string) {
  return parseCall({ ...spec, operands }, line.split(" ").filter(Boolean), (n) => variables[n]);
}

Deno.test("flags that are not given have their defaults", () => {
  assertEquals(parse("").flags, {
    tickRate: 60,
    duration: undefined,
    mode: "rollback",
    server: { hostname: "127.0.0.1", port: 7777 },
    origin: [],
    json: false,
  });
});

Deno.test("flags take their values in both spellings, and operands stay text", () => {
  const line =
    "--tick-rate=15 --duration .5 --server [::1]:9 --origin a --origin 2 --json 007 -- -x";
  const { flags, operands } = parse(line, {}, "FILE...");
  assertEquals([flags.tickRate, flags.duration, flags.json], [15, 0.5, true]);
  assertEquals(flags.server, { hostname: "::1", port: 9 });
  assertEquals(flags.origin, ["a", "2"]);
  assertEquals(operands, ["007", "-x"]);
});

Deno.test("the environment fills in for a flag, and the command line wins", () => {
  const variables = { TICKWIRE_TICK_RATE: "20", TICKWIRE_JSON: "1", TICKWIRE_ORIGIN: "a, b" };
  const { tickRate, json, origin } = parse("", variables).flags;
  assertEquals([tickRate, json, origin], [20, true, ["a", "b"]]);
  const { flags } = parse("--tick-rate 30 --json=false", variables);
  assertEquals([flags.tickRate, flags.json], [30, false]);
  assertThrows(() => parse("", { TICKWIRE_JSON: "maybe" }), UsageError, "TICKWIRE_JSON must be");
});

Deno.test("a wrong call names its cause and its remedy", () => {
  const calls = {
    "--tickrate 15": "Unknown flag --tickrate. Did you mean --tick-rate?",
    "--zebra=1": "Unknown flag --zebra. See --help",
    "--tick-rate 500": '--tick-rate must be a whole number from 10 to 120, not "500".',
    "--tick-rate -15": 'not "-15"',
    "--tick-rate 0x10": 'not "0x10"',
    "--duration NaN": "--duration must be a number from 0 to 100",
    "--duration --json": "--duration needs a value",
    "--mode fast": "--mode must be rollback or lockstep",
    "--server localhost:70000": "--server must be a host and a port",
    "stray": 'Unexpected "stray"',
  };
  for (const [line, message] of Object.entries(calls)) {
    assertThrows(() => parse(line), UsageError, message);
  }
});

Deno.test("help explains every flag with its default", () => {
  const help = helpText(spec).replace(/ +/g, " ");
  assertStringIncludes(help, "--tick-rate N Ticks in a second. Default: 60.");
  assertStringIncludes(help, "--mode rollback|lockstep How to play.");
  for (const { help: text } of Object.values(spec.flags)) assertStringIncludes(help, text);
});

Deno.test("an error is shown as one line that cannot steer a terminal", () => {
  assertEquals(oneLine(new Error("\x1b[31mbad\x1b[2J\n  at stack")), "bad\ufffd[2J");
});
