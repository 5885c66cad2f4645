import ts from "typescript";

const { SyntaxKind: Kind } = ts;

/** All that is put in a variable, a property or a parameter, or that a function returns. */
export interface Flow {
  /** `undefined` stands for a value that cannot be followed. */
  readonly values: (ts.Expression | undefined)[];
  /** What `+=` and `-=` add to it, and each `++` and `--`. */
  readonly addends: ts.Expression[];
}

/** Calls `visit` for `node` and all that is under it, but for types. */
export function walk(node: ts.Node, visit: (node: ts.Node) => void): void {
  visit(node);
  ts.forEachChild(node, (child) => void (ts.isTypeNode(child) || walk(child, visit)));
}

/** Whether `node` is a `++` or a `--`. */
export function isStep(
  node: ts.Node,
): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  return (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    (node.operator === Kind.PlusPlusToken || node.operator === Kind.MinusMinusToken);
}

/** Where the variable or the property that `node` names is declared. */
export function declarationOf(checker: ts.TypeChecker, node: ts.Node): ts.Declaration | undefined {
  let symbol = checker.getSymbolAtLocation(node);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return symbol?.declarations?.[0];
}

/**
 * The flows in `files`, by declaration. An operator's result is a mere `number`, so this is how its
 * scale is followed from one statement to the next.
 */
export function flowsIn(
  checker: ts.TypeChecker,
  files: readonly ts.SourceFile[],
): Map<ts.Node, Flow> {
  const flows = new Map<ts.Node, Flow>();
  function into(declaration: ts.Node | undefined): Flow {
    const flow = declaration && flows.get(declaration) || { values: [], addends: [] };
    if (declaration) flows.set(declaration, flow);
    return flow;
  }

  function note(node: ts.Node): void {
    if (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node) || ts.isParameter(node)) {
      if (node.initializer) into(node).values.push(node.initializer);
    } else if (ts.isReturnStatement(node)) {
      into(ts.findAncestor(node, ts.isFunctionLike)).values.push(node.expression);
    } else if (ts.isArrowFunction(node) && !ts.isBlock(node.body)) {
      into(node).values.push(node.body);
    } else if (isStep(node)) {
      into(declarationOf(checker, node.operand)).addends.push(node);
    } else if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken;
      if (kind < Kind.FirstAssignment || kind > Kind.LastAssignment) return;
      const { values, addends } = into(declarationOf(checker, node.left));
      if (kind === Kind.PlusEqualsToken || kind === Kind.MinusEqualsToken) addends.push(node.right);
      else values.push(kind === Kind.EqualsToken ? node.right : undefined);
    } else if (ts.isCallExpression(node)) {
      const callee = checker.getResolvedSignature(node)?.declaration;
      if (!callee || !files.includes(callee.getSourceFile())) return;
      node.arguments.forEach((argument, i) => into(callee.parameters[i]).values.push(argument));
    }
  }

  for (const file of files) walk(file, note);
  return flows;
}
