import { type AnyNode, parse, type Program, type Token } from "acorn";

/** A module's JavaScript, parsed. */
export interface Syntax {
  readonly text: string;
  readonly program: Program;
  readonly tokens: readonly Token[];
}

/** Throws a `SyntaxError` for what is not an ECMAScript module. */
export function parseModule(text: string): Syntax {
  const tokens: Token[] = [];
  const program = parse(text, {
    ecmaVersion: "latest",
    sourceType: "module",
    locations: true,
    // So that text put before or after an operand lands outside its parentheses.
    preserveParens: true,
    onToken: tokens,
  });
  return { text, program, tokens };
}

/** The nodes directly under `node`. */
export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node).flat().filter((value) => typeof value?.type === "string");
}

/** The expression inside any parentheses. */
export function unwrapped(node: AnyNode): AnyNode {
  return node.type === "ParenthesizedExpression" ? unwrapped(node.expression) : node;
}

/** The first token that starts at `offset` or later. */
export function tokenFrom({ tokens }: Syntax, offset: number): Token {
  let low = 0, high = tokens.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tokens[middle].start < offset) low = middle + 1;
    else high = middle;
  }
  return tokens[low];
}
