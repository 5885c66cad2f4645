// V8's own coverage would need the inspector, for which Deno wants all of --allow-sys, and it would
// say only that a `**` ran, not on what. So the game's modules are rewritten as they load.
import type { AnyNode, AssignmentExpression, BinaryExpression, Function, Node } from "acorn";
import { isAgreedPower } from "../hazards.ts";
import type { Place } from "../place.ts";
import { type Edit, SourceMap } from "./source_map.ts";
import { childrenOf, type Syntax, tokenFrom, unwrapped } from "./syntax.ts";

/** The global through which instrumented code calls its {@linkcode Probes}. */
export const PROBES = "$tickwire";

/** What instrumented code calls. */
export interface Probes {
  /** A function is entered. */
  enter(id: number): void;
  /** Stands for `base ** exponent`. */
  power(id: number, base: number, exponent: number): number;
  /** Puts a value on a stack and gives it back, so that `a()[b()] **= c` calls each just once. */
  push(value: unknown): unknown;
  /** Takes the value that lies `depth` under the top off that stack. */
  take(depth: number): unknown;
}

/** A function in the game's source. */
export interface FunctionSite {
  readonly name: string;
  readonly place: Place;
  /** The function that it is written in. */
  readonly outer: FunctionSite | undefined;
}

/** A `**` or a `**=` in the game's source. */
export interface PowerSite {
  readonly place: Place | undefined;
  /** Whether its text alone shows that engines agree on it, as `2 ** 16` does. */
  readonly isSound: boolean;
  /** The function that it is written in. */
  readonly outer: FunctionSite | undefined;
}

/** What has been instrumented. A probe's `id` is an index into one of these. */
export interface Sites {
  readonly functions: FunctionSite[];
  readonly powers: PowerSite[];
}

/** Gives a module's text with a probe in each function and for each `**`, and adds to `sites`. */
export function instrument(url: string, syntax: Syntax, sites: Sites): string {
  const map = new SourceMap(url, syntax), edits: Edit[] = [];

  function before(node: Pick<Node, "start" | "loc">, text: string, deleted = 0): void {
    edits.push({ offset: node.start, position: node.loc!.start, text, deleted });
  }

  function after(node: Pick<Node, "end" | "loc">, text: string): void {
    edits.push({ offset: node.end, position: node.loc!.end, text, deleted: 0 });
  }

  /** The space parts the call from a keyword, as in `return(a) ** b`. */
  const call = (probe: keyof Probes): string => ` ${PROBES}.${probe}(`;

  function visit(node: AnyNode, parent: AnyNode, outer: FunctionSite | undefined): void {
    switch (node.type) {
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return visitFunction(node, parent, outer);
      case "BinaryExpression":
      case "AssignmentExpression":
        if (node.operator.startsWith("**")) return visitPower(node, outer);
    }
    for (const child of childrenOf(node)) visit(child, node, outer);
  }

  function visitFunction(node: AnyNode & Function, parent: AnyNode, outer?: FunctionSite): void {
    const { body } = node, place = map.placeOf(("key" in parent ? parent : node).loc!.start);
    if (!place) return;
    const site = { name: nameOf(node, parent), place, outer };
    const enter = `${call("enter")}${sites.functions.push(site) - 1})`;
    for (const parameter of node.params) visit(parameter, node, site);
    if (body.type === "BlockStatement") after(tokenFrom(syntax, body.start), `${enter};`);
    else before(body, `(${enter},`);
    visit(body, node, site);
    if (body.type !== "BlockStatement") after(body, ")");
  }

  function visitPower(node: BinaryExpression | AssignmentExpression, outer?: FunctionSite): void {
    const { left, right } = node, operator = tokenFrom(syntax, left.end);
    const base = literalOf(left), exponent = literalOf(right);
    const isSound = typeof base === "bigint" || typeof exponent === "bigint" ||
      base !== undefined && exponent !== undefined && isAgreedPower(base, exponent);
    const place = map.placeOf(operator.loc!.start);
    const power = `${call("power")}${sites.powers.push({ place, isSound, outer }) - 1},`;
    if (node.type === "BinaryExpression") {
      before(left, power);
      visit(left, node, outer);
      before(operator, ",", "**".length);
    } else {
      before(operator, `=${power}${visitTarget(unwrapped(left), outer)},`, "**=".length);
    }
    visit(right, node, outer);
    after(right, ")");
  }

  /** Gives an expression that reads what `target` names, with nothing in it evaluated again. */
  function visitTarget(target: AnyNode, outer?: FunctionSite): string {
    const textOf = ({ start, end }: Node): string => syntax.text.slice(start, end);
    if (target.type !== "MemberExpression") return textOf(target);
    const { object, property, computed } = target;
    function keep(part: AnyNode, depth: number): string {
      before(part, `${call("push")}(`);
      visit(part, target, outer);
      after(part, "))");
      return `${call("take")}${depth})`;
    }
    const owner = object.type === "Super" ? "super" : keep(object, computed ? 1 : 0);
    return computed ? `${owner}[${keep(property, 0)}]` : `${owner}.${textOf(property)}`;
  }

  visit(syntax.program, syntax.program, undefined);
  return map.apply(edits);
}

/** The value of an operand that is written out as a number. */
function literalOf(operand: AnyNode): number | bigint | undefined {
  const node = unwrapped(operand);
  if (node.type === "UnaryExpression" && node.operator === "-") {
    const value = literalOf(node.argument);
    return value === undefined ? undefined : -value;
  }
  const value = node.type === "Literal" && node.value;
  return typeof value === "number" || typeof value === "bigint" ? value : undefined;
}

/** What its author would call a function. */
function nameOf(node: Function, parent: AnyNode): string {
  if (node.id) return node.id.name;
  if (parent.type === "CallExpression") return `(given to ${wordOf(parent.callee) ?? "a call"})`;
  return wordOf(parent) ?? "(anonymous)";
}

/** The name that a node is, or that it gives to a value. */
function wordOf(node: AnyNode): string | undefined {
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "PrivateIdentifier":
      return `#${node.name}`;
    case "Literal":
      return node.raw;
    case "MemberExpression":
      return wordOf(node.property);
    case "Property":
    case "PropertyDefinition":
    case "MethodDefinition":
      return wordOf(node.key);
    case "VariableDeclarator":
      return wordOf(node.id);
    case "AssignmentExpression":
    case "AssignmentPattern":
      return wordOf(node.left);
  }
}
