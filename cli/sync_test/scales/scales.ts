import { pathToFileURL } from "node:url";
import ts from "typescript";
import { isTickwire } from "../place.ts";
import { declarationOf, type Flow, flowsIn, isStep } from "./flows.ts";
import { common, constant, COUNT, FIXED, FRACTION, ORDINARY } from "./scale.ts";
import { fitsAny, powerAsFactor, type Scale, UNKNOWN } from "./scale.ts";

/** The members of Tickwire's objects, and of arrays, that count something. */
const COUNTS = ["tick", "tickRate", "seat", "index", "presses", "count", "length"];
/** Each gives a number of its arguments' scale. */
const KEEP_SCALE =
  /^(Math\.(abs|min|max|floor|ceil|round|trunc|hypot|clamp)|tickwire\.(int|between))$/;
const RESULTS: Readonly<Record<string, Scale>> = {
  "tickwire.toInt": COUNT,
  "tickwire.ticks": COUNT,
  "tickwire.toFloat": FRACTION,
  "tickwire.float": FRACTION,
  "Math.random": FRACTION,
  "Math.sin": FRACTION,
  "Math.cos": FRACTION,
  "Math.atan2": FRACTION,
  "Math.sign": ORDINARY,
};
const FOLDS: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<<": (a, b) => a << b,
};

/** Works out the scale of any expression in a game's files. Where in doubt, it is unknown. */
export class Scales {
  readonly #checker: ts.TypeChecker;
  readonly #flows: Map<ts.Node, Flow>;
  readonly #known = new Map<ts.Node, Scale>();

  constructor(checker: ts.TypeChecker, files: readonly ts.SourceFile[]) {
    this.#checker = checker;
    this.#flows = flowsIn(checker, files);
  }

  /** The scale of what `node` computes. */
  of(node: ts.Expression): Scale {
    let scale = this.#known.get(node);
    if (scale) return scale;
    // What a value that depends on itself finds.
    this.#known.set(node, UNKNOWN);
    this.#known.set(node, scale = this.#measure(node));
    return scale;
  }

  /** Whether a type is `Fixed`, has the brand that refuses one, or neither. */
  brandOf(type: ts.Type): "Fixed" | "Ordinary" | undefined {
    const own = type.getNonNullableType();
    // `Ordinary | Zero` has the brand on one side only.
    if (own.isUnion() && own.types.some((it) => this.brandOf(it) === "Ordinary")) return "Ordinary";
    const brand = own.getProperty("__fixed");
    return brand && (brand.flags & ts.SymbolFlags.Optional ? "Ordinary" : "Fixed");
  }

  /**
   * Whether a member of type `number` comes from a schema: an integer field, an input or a setting.
   * Its declaration is then that of the schema's member, which is an object.
   */
  isFromSchema(declaration: ts.Node | undefined, type: ts.Type): boolean {
    if (!declaration || !ts.isPropertyAssignment(declaration)) return false;
    if (!(type.getNonNullableType().flags & ts.TypeFlags.Number)) return false;
    const declared = this.#checker.getTypeAtLocation(declaration.initializer);
    return (declared.flags & ts.TypeFlags.Object) !== 0;
  }

  /** Whether `node` is a field that holds items, such as a list, and `item` is not a `Fixed`. */
  holdsOrdinary(node: ts.Expression, item: ts.Type): boolean {
    const declaration = declarationOf(this.#checker, node);
    if (!this.isFromSchema(declaration, item)) return false;
    // Only a field has that member. An array of the game's own may hold raw steps.
    return this.#checker.getTypeAtLocation(declaration!).getProperty("suffixes") !== undefined;
  }

  /** Whether `node` is a vector of `Fixed`. */
  isFixedVector(node: ts.Expression): boolean {
    const x = this.#checker.getTypeAtLocation(node).getProperty("x");
    return x !== undefined && this.brandOf(this.#checker.getTypeOfSymbol(x)) === "Fixed";
  }

  /** `Math.NAME` for that or for `math`, `vec2.NAME`, or `tickwire.NAME` for the rest of Tickwire. */
  calleeOf(call: ts.CallExpression): string {
    const declaration = this.#checker.getResolvedSignature(call)?.declaration;
    const name = declaration && ts.getNameOfDeclaration(declaration)?.getText();
    if (!name) return "";
    const owner = declaration.parent;
    if (ts.isInterfaceDeclaration(owner) && owner.name.text === "Math") return `Math.${name}`;
    if (!isInTickwire(declaration)) return "";
    const path = declaration.getSourceFile().fileName;
    if (path.includes("/math/elementary/")) return `Math.${name}`;
    return path.includes("/math/vec2.") ? `vec2.${name}` : `tickwire.${name}`;
  }

  #measure(node: ts.Expression): Scale {
    if (ts.isNumericLiteral(node)) return constant(Number(node.text));
    if (ts.isParenthesizedExpression(node)) return this.of(node.expression);
    const type = this.#checker.getTypeAtLocation(node);
    if (this.brandOf(type) === "Fixed") return this.#isZero(node) ? constant(0) : FIXED;
    if (ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node)) {
      return this.of(node.expression);
    }
    if (isStep(node)) return ORDINARY;
    if (ts.isConditionalExpression(node)) return this.#common([node.whenTrue, node.whenFalse]);
    if (!(type.getNonNullableType().flags & ts.TypeFlags.NumberLike)) return UNKNOWN;
    if (ts.isBinaryExpression(node)) return this.#ofOperator(node);
    if (ts.isCallExpression(node)) return this.#ofCall(node);
    if (ts.isElementAccessExpression(node)) {
      return this.holdsOrdinary(node.expression, type) ? ORDINARY : UNKNOWN;
    }
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) {
      return this.#ofMember(declarationOf(this.#checker, node), type);
    }
    if (!ts.isPrefixUnaryExpression(node) || node.operator !== ts.SyntaxKind.MinusToken) {
      return UNKNOWN;
    }
    const operand = this.of(node.operand);
    return operand.constant === undefined ? operand : constant(-operand.constant);
  }

  /** Whether `node` is `fx.ZERO`, or a constant that stands for it. */
  #isZero(node: ts.Expression): boolean {
    const declaration = declarationOf(this.#checker, node);
    if (!declaration || !ts.isVariableDeclaration(declaration)) return false;
    if (isInTickwire(declaration)) return declaration.name.getText() === "ZERO";
    const { initializer } = declaration;
    const isConst = (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
    return isConst && initializer !== undefined && this.of(initializer).constant === 0;
  }

  #ofOperator({ left, operatorToken, right }: ts.BinaryExpression): Scale {
    const a = this.of(left), b = this.of(right), operator = operatorToken.getText();
    if (a.constant !== undefined && b.constant !== undefined && operator in FOLDS) {
      return constant(FOLDS[operator](a.constant, b.constant));
    }
    const shift = b.constant === undefined ? NaN : powerAsFactor(constant(2 ** b.constant));
    switch (operator) {
      case "+":
      case "-":
      case "%":
      case "??":
      case "||":
        return common([a, b]);
      case "*":
        return { power: powerAsFactor(a) + powerAsFactor(b) };
      case "/":
        return { power: powerAsFactor(a) - powerAsFactor(b) };
      case "**":
        return { power: powerAsFactor(a) * (b.constant ?? NaN) };
      case "<<":
        return { power: powerAsFactor(a) + shift };
      case ">>":
        return { power: powerAsFactor(a) - shift };
      case "|":
        return b.constant === 0 ? { power: powerAsFactor(a) } : UNKNOWN;
    }
    return UNKNOWN;
  }

  #ofCall(call: ts.CallExpression): Scale {
    const callee = this.calleeOf(call), [first] = call.arguments;
    if (callee === "Math.sqrt" && first) return { power: powerAsFactor(this.of(first)) / 2 };
    if (KEEP_SCALE.test(callee)) return { power: this.#common(call.arguments).power };
    return RESULTS[callee] ?? this.#ofFlow(this.#checker.getResolvedSignature(call)?.declaration);
  }

  #ofMember(declaration: ts.Declaration | undefined, type: ts.Type): Scale {
    if (!declaration) return UNKNOWN;
    if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
      if (this.#flows.has(declaration)) return UNKNOWN;
      const name = (declaration.propertyName ?? declaration.name).getText();
      const member = this.#checker.getTypeAtLocation(declaration.parent).getProperty(name);
      return this.#ofMember(member?.declarations?.[0], type);
    }
    if (this.isFromSchema(declaration, type)) return ORDINARY;
    if (isInTickwire(declaration) || declaration.getSourceFile().isDeclarationFile) {
      return COUNTS.includes(ts.getNameOfDeclaration(declaration)?.getText() ?? "")
        ? COUNT
        : UNKNOWN;
    }
    // Not all that is put in a member of an interface or a class is seen.
    const isFollowed = ts.isVariableDeclaration(declaration) || ts.isParameter(declaration) ||
      ts.isPropertyAssignment(declaration);
    return isFollowed ? this.#ofFlow(declaration) : UNKNOWN;
  }

  #ofFlow(declaration: ts.Node | undefined): Scale {
    const { values = [], addends = [] } = declaration && this.#flows.get(declaration) || {};
    if (values.length === 0) return UNKNOWN;
    const scales = values.map((value) => value ? this.of(value) : UNKNOWN);
    if (scales.length === 1 && addends.length === 0) return scales[0];
    // A sum that starts at 0 has the scale of what is added to it.
    return scales.every(fitsAny) ? this.#common(addends) : common(scales);
  }

  #common(nodes: readonly ts.Expression[]): Scale {
    return common(nodes.map((node) => this.of(node)));
  }
}

function isInTickwire(node: ts.Node): boolean {
  return isTickwire(pathToFileURL(node.getSourceFile().fileName).href);
}
