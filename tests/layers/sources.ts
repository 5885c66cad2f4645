// Reads out of source files, with TypeScript's parser and binder, all that they take from outside.
import ts from "typescript";

/** What one file takes from outside itself. */
export interface Source {
  /** The specifier of every import and re-export: static or dynamic, of values or of types. */
  readonly imports: Set<string>;
  /** Modules that it names by URL, as a worker's script is named. */
  readonly urls: Set<string>;
  /**
   * Each name that no scope of the file binds, with the member taken from it: `Math.floor`. A bare
   * `Math` means that the object itself is handed on. `import.meta` counts, and so does `import()`
   * of a computed name.
   */
  readonly globals: Set<string>;
}

const OPTIONS: ts.CompilerOptions = {
  // With no library and no other file in sight, only a file's own names resolve.
  noLib: true,
  noResolve: true,
  types: [],
  allowJs: true,
  target: ts.ScriptTarget.Latest,
  moduleDetection: ts.ModuleDetectionKind.Force,
};

/** The sources of `texts`, by the same paths. */
export function parse(texts: ReadonlyMap<string, string>): Map<string, Source> {
  const program = ts.createProgram([...texts.keys()], OPTIONS, {
    ...ts.createCompilerHost(OPTIONS),
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
    getSourceFile: (path, options) => ts.createSourceFile(path, texts.get(path)!, options, true),
  });
  const checker = program.getTypeChecker();
  return new Map(texts.keys().map((path) => [path, read(program.getSourceFile(path)!, checker)]));
}

function read(file: ts.SourceFile, checker: ts.TypeChecker): Source {
  const source: Source = { imports: new Set(), urls: new Set(), globals: new Set() };
  (function visit(node: ts.Node) {
    const specifier = specifierOf(node), url = urlOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) source.imports.add(specifier.text);
    else if (specifier) source.globals.add("import()");
    if (url) source.urls.add(url);
    if (isImportMeta(node)) source.globals.add("import.meta");
    if (ts.isIdentifier(node) && isReference(node) && !isBound(node, checker)) {
      for (const name of withMembers(node)) source.globals.add(name);
    }
    ts.forEachChild(node, visit);
  })(file);
  return source;
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node)) return (node.argument as ts.LiteralTypeNode).literal;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
    return node.arguments[0];
  }
}

/** The module in `new URL("./a.ts", import.meta.url)` or `import.meta.resolve("./a.ts")`. */
function urlOf(node: ts.Node): string | undefined {
  if (!ts.isNewExpression(node) && !ts.isCallExpression(node)) return;
  const [name, base] = node.arguments ?? [];
  if (!name || !ts.isStringLiteralLike(name)) return;
  const isOfImportMeta = (part?: ts.Node) =>
    part && ts.isPropertyAccessExpression(part) && isImportMeta(part.expression);
  if (isOfImportMeta(node.expression)) return name.text;
  if (isOfImportMeta(base) && /\.[jt]s$/.test(name.text)) return name.text.replace(/^\w/, "./$&");
}

function isImportMeta(node: ts.Node): boolean {
  return ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword;
}

/** Whether a name is looked up in scope, as a value or a namespace. A plain type does no harm. */
function isReference(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isQualifiedName(parent)) {
    return parent.left === name && !ts.isImportTypeNode(parent.parent);
  }
  if (ts.isExpressionWithTypeArguments(parent)) return !ts.isPartOfTypeNode(parent);
  if (ts.isTypeNode(parent)) return false;
  const roles = parent as { name?: ts.Node; propertyName?: ts.Node; label?: ts.Node };
  return name !== roles.name && name !== roles.propertyName && name !== roles.label;
}

function isBound(name: ts.Identifier, checker: ts.TypeChecker): boolean {
  const meaning = ts.SymbolFlags.Value | ts.SymbolFlags.Namespace;
  const symbol = checker.resolveName(name.text, name, meaning, true);
  if (!symbol) return name.text === "this";
  // `declare const Deno` binds nothing: it only describes a global.
  const isAmbient = (node: ts.Declaration) =>
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient;
  return !symbol.declarations?.some(isAmbient);
}

/** `Math.max` for `Math.max`, `Math["max"]` and `const { max } = Math`; otherwise the bare name. */
function withMembers(name: ts.Identifier): string[] {
  let { parent } = name as ts.Node;
  while (ts.isParenthesizedExpression(parent) || ts.isAsExpression(parent)) parent = parent.parent;
  const member = (key: ts.Node) =>
    ts.isMemberName(key) || ts.isStringLiteralLike(key) ? `${name.text}.${key.text}` : name.text;

  if (ts.isPropertyAccessExpression(parent)) return [member(parent.name)];
  if (ts.isElementAccessExpression(parent) && ts.isStringLiteralLike(parent.argumentExpression)) {
    return [member(parent.argumentExpression)];
  }
  if (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name)) {
    return parent.name.elements.map((element) =>
      element.dotDotDotToken ? name.text : member(element.propertyName ?? element.name)
    );
  }
  return [name.text];
}
