// Finds where two scales meet: at an operator, or where a number is stored or passed on.
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { comparePlaces, type Place } from "../place.ts";
import { declarationOf, isStep, walk } from "./flows.ts";
import { clash, FIXED, ORDINARY, type Scale } from "./scale.ts";
import { Scales } from "./scales.ts";

/** A place at which a `Fixed` seems to be taken for an ordinary number, or the reverse. */
export interface MixUp {
  readonly place: Place;
  readonly expression: string;
  readonly what: string;
  readonly remedy: string;
  /** False if it could be meant, in raw steps of 1/65,536. */
  readonly isSure: boolean;
}

const MAX_EXPRESSION_LENGTH = 70;
const COMPARISONS = ["<", "<=", ">", ">=", "===", "!==", "==", "!="];
const SUMS = ["+", "-", "%", "+=", "-=", "%="];
/** Each takes numbers of one scale. */
const TAKE_ALIKE = /^(Math\.(min|max|hypot|atan2|clamp|moveToward)|tickwire\.(int|between))$/;
/** Each takes an ordinary number, though its type lets a `Fixed` pass. */
const TAKE_ORDINARY =
  /^(Math\.(a?sin|a?cos|a?tan|exp|log|wrapAngle|turnToward)|tickwire\.(at|spawn|ticks|chance))$/;

const TO_FIXED =
  "Make the other a Fixed with fixed(), or this one ordinary with fx.toInt or whole().";
const TO_ORDINARY = "Convert it with fx.toInt or fx.toFloat, or keep it in a field.fixed.";
const USE_MUL = "Use fx.mul, fx.div and fx.sqrt, or vec.within for a distance.";

/** The mix-ups in the program's root files, in the order in which they are read. */
export function mixUpsIn(program: ts.Program): MixUp[] {
  const checker = program.getTypeChecker(), found: MixUp[] = [];
  const files = program.getRootFileNames().flatMap((path) => program.getSourceFile(path) ?? []);
  const scales = new Scales(checker, files);

  function report(node: ts.Node, what: string, remedy: string, isSure: boolean): void {
    const file = node.getSourceFile(), text = node.getText().replace(/\s+/g, " ");
    const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
    found.push({
      place: { url: pathToFileURL(file.fileName).href, line: line + 1, column: character + 1 },
      expression: text.length > MAX_EXPRESSION_LENGTH
        ? `${text.slice(0, MAX_EXPRESSION_LENGTH)}...`
        : text,
      what,
      remedy,
      // A cast is its author's word that the result is right.
      isSure: isSure && !ts.findAncestor(node, ts.isAssertionExpression),
    });
  }

  function checkPair(node: ts.Node, left: ts.Expression, right: ts.Expression, how: string): void {
    const a = scales.of(left), b = scales.of(right);
    if (!clash(a, b)) return;
    const isSum = SUMS.includes(how), [low, high] = a.power < b.power ? [a, b] : [b, a];
    // The next step up or down.
    if (isSum && Math.abs(low.constant ?? 0) === 1 && b === low && isCast(node)) return;
    // A few raw steps can be a margin or a threshold, and a count of them can break a tie. But a
    // `Fixed` is never taken from them, and there is no fraction of a step.
    const isSure = low.power === 1 || low.proof === "fraction" ||
      (isSum ? how === "-" && a.constant !== undefined && a.constant > 0 : low.proof === "count");
    const remedy = low.constant !== undefined && high.power === 1
      ? `Write fixed(${low.constant}), or make the other ordinary with whole() or fx.toInt.`
      : high.power === 1 && low.power === 0
      ? TO_FIXED
      : USE_MUL;
    report(
      node,
      `It ${isSum ? "combines" : "compares"} ${noun(a)} with ${noun(b)}.`,
      remedy,
      isSure,
    );
  }

  /** `node` puts `value` where a number of the scale `wanted` belongs. */
  function checkUse(node: ts.Node, value: ts.Expression, wanted: Scale, isSure: boolean): void {
    const given = scales.of(value);
    if (!clash(given, wanted)) return;
    const remedy = given.power === 1 ? TO_ORDINARY : given.power === 0 ? "Use fixed()." : USE_MUL;
    report(node, `It gives ${noun(given)} where ${noun(wanted)} belongs.`, remedy, isSure);
  }

  function checkStore(node: ts.Node, value: ts.Expression, type: ts.Type, member?: ts.Node): void {
    const brand = scales.brandOf(type), { power, proof } = scales.of(value);
    if (brand === "Ordinary") checkUse(node, value, ORDINARY, power === 1);
    else if (brand === "Fixed") checkUse(node, value, FIXED, power === 2 || proof === "fraction");
    else if (scales.isFromSchema(member, type)) checkUse(node, value, ORDINARY, false);
  }

  function checkOperator(node: ts.BinaryExpression): void {
    const { left, right } = node, operator = node.operatorToken.getText();
    if ([...COMPARISONS, ...SUMS].includes(operator)) return checkPair(node, left, right, operator);
    if (operator === "=" && ts.isElementAccessExpression(left) && scales.of(left) === ORDINARY) {
      checkUse(node, right, ORDINARY, false);
    } else if (operator === "=") {
      const member = declarationOf(checker, left);
      checkStore(node, right, checker.getTypeAtLocation(left), member);
    } else if ((operator === "*=" || operator === "/=") && scales.of(left).power === 1) {
      // A mere `number` may change its scale on purpose.
      if (scales.brandOf(checker.getTypeAtLocation(left))) checkUse(node, right, ORDINARY, false);
    }
  }

  function checkCall(call: ts.CallExpression): void {
    const callee = scales.calleeOf(call), [first, second, third] = call.arguments;
    if (TAKE_ALIKE.test(callee)) {
      return call.arguments.slice(1).forEach((other) => checkPair(call, first, other, ","));
    }
    if (callee.startsWith("vec2.") && call.arguments.some((it) => scales.isFixedVector(it))) {
      return report(call, "It gives vec2 a vector of Fixed.", "Use vec.", false);
    }
    if (first && TAKE_ORDINARY.test(callee)) {
      return checkUse(call, first, ORDINARY, /ticks|chance/.test(callee));
    }
    // `vec.scale` has a vector there, whose scale is unknown.
    if (third && callee === "tickwire.scale" && !Number.isNaN(scales.of(second).power)) {
      return checkPair(call, second, third, ",");
    }
    const owner = ts.isPropertyAccessExpression(call.expression) && call.expression.expression;
    for (const argument of call.arguments) {
      const type = checker.getContextualType(argument);
      if (!type) continue;
      if (owner && scales.holdsOrdinary(owner, type)) checkUse(call, argument, ORDINARY, false);
      else checkStore(call, argument, type);
    }
  }

  function checkMember(node: ts.PropertyAssignment | ts.ShorthandPropertyAssignment): void {
    const value = ts.isPropertyAssignment(node) ? node.initializer : node.name;
    const owner = checker.getContextualType(node.parent)?.getNonNullableType();
    const member = owner?.getProperty(node.name.getText());
    if (member) checkStore(node, value, checker.getTypeOfSymbol(member), member.declarations?.[0]);
  }

  function checkCast(node: ts.AssertionExpression): void {
    const given = scales.of(node.expression);
    // `5 as Fixed` is how raw steps are written.
    const isRaw = given.power === 0 && given.proof !== "fraction";
    if (scales.of(node) === FIXED && !isRaw) checkUse(node, node.expression, FIXED, false);
  }

  function check(node: ts.Node): void {
    if (ts.isBinaryExpression(node)) checkOperator(node);
    else if (ts.isCallExpression(node)) checkCall(node);
    else if (ts.isAssertionExpression(node)) checkCast(node);
    else if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)) {
      checkMember(node);
    } else if (ts.isElementAccessExpression(node)) {
      checkUse(node, node.argumentExpression, ORDINARY, false);
    } else if (ts.isCaseClause(node)) {
      checkPair(node.expression, node.parent.parent.expression, node.expression, "===");
    } else if (isStep(node) && scales.of(node.operand) === FIXED) {
      report(node, "It moves a Fixed by 1/65,536.", "Use fx.add or fx.sub with fx.ONE.", false);
    }
  }

  for (const file of files) walk(file, check);
  return found.sort((a, b) => comparePlaces(a.place, b.place));
}

function isCast({ parent }: ts.Node): boolean {
  return ts.isParenthesizedExpression(parent) ? isCast(parent) : ts.isAssertionExpression(parent);
}

function noun({ power }: Scale): string {
  if (power === 0) return "an ordinary number";
  if (power === 1) return "a Fixed";
  if (power < 0) return "a quotient by a Fixed";
  return Number.isInteger(power) ? "a raw product of Fixed" : "a raw root of a Fixed";
}
