import type { AnyNode } from "acorn";
import { childrenOf } from "./syntax.ts";

/** Text that could be a command, or a part of one. */
const PHRASE = /^[\p{L}\p{N}/!][\p{L}\p{N} :=_.-]{0,23}$/u;

/**
 * The short strings in a module, and the words in its regular expressions. As a fuzzer's dictionary
 * does, they let a player who knows nothing of a game hit on its commands.
 */
export function* phrasesIn(node: AnyNode): Generator<string> {
  if (node.type === "ImportDeclaration") return;
  if (node.type === "Literal" && node.regex) {
    yield* node.regex.pattern.replace(/\\.|\[.*?\]/g, " ").match(/\p{L}{2,24}/gu) ?? [];
  }
  const text = node.type === "TemplateElement"
    ? node.value.cooked
    : node.type === "Literal" && node.value;
  if (typeof text === "string" && PHRASE.test(text)) yield text;
  for (const child of childrenOf(node)) yield* phrasesIn(child);
}
