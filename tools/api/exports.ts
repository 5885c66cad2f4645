// Reads what entry points export out of their declaration files, which is what users compile with.
import ts from "typescript";

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** For each entry point, its exports in order of name, with their signatures and members. */
export function listExports(
  files: ReadonlyMap<string, string>,
  entryPoints: Readonly<Record<string, string>>,
): [name: string, lines: string[]][] {
  const program = programOf(files), checker = program.getTypeChecker();

  function list(module: ts.Symbol, prefix: string): string[] {
    const exported = checker.getExportsOfModule(module);
    return exported.sort((a, b) => a.name.localeCompare(b.name, "en")).flatMap((symbol) => {
      const name = prefix + symbol.name, isAlias = symbol.flags & ts.SymbolFlags.Alias;
      const target = isAlias ? checker.getAliasedSymbol(symbol) : symbol;
      if (!target.declarations) throw new Error(`The export ${name} has no declaration.`);
      if (target.flags & ts.SymbolFlags.ValueModule) return list(target, `${name}.`);
      const isTypeOnly = symbol.declarations!.some(ts.isTypeOnlyImportOrExportDeclaration);
      return target.declarations.flatMap((node) => describe(node, name, { isTypeOnly, checker }));
    });
  }

  return Object.entries(entryPoints).map(([name, path]) => {
    const source = program.getSourceFile(`/${path.replace(/\.ts$/, ".d.ts")}`)!;
    return [name, list(checker.getSymbolAtLocation(source)!, "")];
  });
}

function describe(
  node: ts.Declaration,
  name: string,
  { isTypeOnly, checker }: { isTypeOnly: boolean; checker: ts.TypeChecker },
): string[] {
  const print = (part: ts.Node): string =>
    printer.printNode(ts.EmitHint.Unspecified, part, part.getSourceFile()).replace(/\s+/g, " ");
  const ownName = ts.getNameOfDeclaration(node)!.getText();
  const rename = (text: string): string =>
    text.replace(/^(export )?(declare )?/, "").replace(new RegExp(`\\b${ownName}\\b`), name);

  if (ts.isVariableDeclaration(node)) return [`const ${rename(print(node))};`];
  if (!ts.isInterfaceDeclaration(node) && !ts.isClassDeclaration(node)) {
    return [rename(print(node))];
  }
  const kind = ts.isInterfaceDeclaration(node) ? "interface" : isTypeOnly ? "type class" : "class";
  const parameters = node.typeParameters ? `<${node.typeParameters.map(print).join(", ")}>` : "";
  const heritage = (node.heritageClauses ?? []).map((clause) => print(clause)).join("");
  const members = [...node.members, ...inherited(node, checker)].filter(isPublic).map((member) =>
    `  ${print(member)}`
  );
  return [`${kind} ${name}${parameters}${heritage} {`, ...new Set(members.sort()), "}"];
}

/** The members that an export has from interfaces that are hidden, and so not listed themselves. */
function inherited(
  node: ts.InterfaceDeclaration | ts.ClassDeclaration,
  checker: ts.TypeChecker,
): ts.TypeElement[] {
  return (node.heritageClauses ?? []).flatMap(({ types }) => types)
    .flatMap((base) => checker.getTypeAtLocation(base).getSymbol()?.declarations ?? [])
    .filter(ts.isInterfaceDeclaration)
    .flatMap((base) => isPublic(base) ? [] : base.members);
}

function isPublic(member: ts.NamedDeclaration): boolean {
  if (member.name && ts.isPrivateIdentifier(member.name)) return false;
  return !ts.getJSDocTags(member).some(({ tagName }) => tagName.text === "ignore");
}

/** A program of those files alone. Names need no standard library to be followed. */
function programOf(files: ReadonlyMap<string, string>): ts.Program {
  const options = { noLib: true, types: [], moduleResolution: ts.ModuleResolutionKind.Bundler };
  const texts = new Map([...files].map(([path, text]) => [`/${path.replaceAll("\\", "/")}`, text]));
  return ts.createProgram([...texts.keys()], options, {
    ...ts.createCompilerHost(options),
    directoryExists: () => true,
    fileExists: (path) => texts.has(path),
    getSourceFile: (path, version) => ts.createSourceFile(path, texts.get(path)!, version, true),
  });
}
