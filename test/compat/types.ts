// Compares a released type with today's. The compiler's own test of assignability would not do: it lets a method
// narrow its parameter and an optional member vanish, and it objects to each member that a class gains.
import ts from 'typescript';

/** `in`: users give us a value of the type. `out`: we give them one. */
export type Flow = 'in' | 'out';

interface Break {
  readonly path: string;
  readonly problem: string;
  /** A literal of the released type is missing, as when two members of a union have different tags. */
  readonly isOtherTag?: boolean;
}

const { Any, Unknown, Void, Undefined, Null, StringLiteral, Instantiable, TypeParameter } = ts.TypeFlags;
const isOptional = (symbol: ts.Symbol) => Boolean(symbol.flags & ts.SymbolFlags.Optional);
const isObject = (type: ts.Type) => Boolean(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
const membersOf = (type: ts.Type) => (type.isUnion() ? type.types : [type]);
const isReference = (type: ts.Type): type is ts.TypeReference =>
  Boolean(type.flags & ts.TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference);
/** `Page` for `Page<Transfer>`. */
const targetOf = (type: ts.Type) => (isReference(type) ? type.target : type);
const under = (step: string, breaks: Break[]) => breaks.map((each) => ({ ...each, path: step + each.path }));
const broken = (problem: string): Break[] => [{ path: '', problem }];

/** The attempt that comes nearest: of the same tag if there is one, and then with the fewest breaks. */
function nearest(attempts: Break[][]) {
  const tags = (breaks: Break[]) => breaks.filter(({ isOtherTag }) => isOtherTag).length;
  return attempts.toSorted((a, b) => tags(a) - tags(b) || a.length - b.length)[0];
}

export class TypeComparison {
  private readonly checker: ts.TypeChecker;
  private readonly results = new Map<ts.Type, Map<ts.Type, Partial<Record<Flow, Break[]>>>>();
  private readonly reported = new Set<string>();

  constructor(
    private readonly program: ts.Program,
    private readonly madeByUs: readonly ts.Type[],
  ) {
    this.checker = program.getTypeChecker();
  }

  /** A change that many exports lead to is given once, by the first path to it. */
  breaks(before: ts.Type, now: ts.Type, flow: Flow, name: string): string[] {
    return this.compare(before, now, flow).flatMap(({ path, problem }) => {
      const change = `${path.split('.').at(-1) || name} ${problem}`;
      if (this.reported.has(change)) return [];
      this.reported.add(change);
      return [`${name}${path}: ${problem}`];
    });
  }

  hasSeen(type: ts.Type): boolean {
    return this.results.has(type);
  }

  private compare(before: ts.Type, now: ts.Type, given: Flow): Break[] {
    if (before === now) return [];
    const isInstance = targetOf(before).isClass();
    const flow = isInstance || this.madeByUs.includes(targetOf(before)) ? 'out' : given;
    const byNow = this.results.get(before) ?? new Map();
    const known = byNow.get(now) ?? {};
    this.results.set(before, byNow.set(now, known));
    if (!known[flow]) {
      // A type that contains itself is taken to fit while it is being compared.
      known[flow] = [];
      known[flow] = this.unions(before, now, flow);
    }
    return known[flow];
  }

  private unions(before: ts.Type, now: ts.Type, flow: Flow): Break[] {
    if (flow === 'in' ? now.flags & (Any | Unknown) : before.flags & (Any | Unknown | Void)) return [];
    if (flow === 'in' && now.flags & Void) return [];
    const [olds, news] = [membersOf(before), membersOf(now)];
    const pair = (old: ts.Type, kept: ts.Type) =>
      old === before && kept === now ? this.objects(old, kept, flow) : this.compare(old, kept, flow);

    const lost = olds.flatMap((old): Break[] => {
      if (flow === 'out' && old.flags & (Undefined | Null)) return [];
      if (isObject(old) && news.some(isObject))
        return nearest(news.filter(isObject).map((kept) => pair(old, kept)))!;
      if (news.some((kept) => this.fits(old, kept) || (flow === 'out' && this.fits(kept, old)))) return [];
      return [
        { path: '', problem: `lost ${this.text(old)}`, isOtherTag: Boolean(old.flags & StringLiteral) },
      ];
    });
    if (flow === 'in' || lost.length > 0) return lost;

    // A list of names may grow. So may a tagged union, by a member that has the fields of a released one.
    const isNewName = (type: ts.Type) =>
      type.flags & StringLiteral && olds.some((old) => old.flags & StringLiteral);
    const isLike = (old: ts.Type, added: ts.Type) =>
      isObject(old) && isObject(added)
        ? pair(old, added).every(({ isOtherTag }) => isOtherTag)
        : this.fits(added, old);
    return news
      .filter((added) => !isNewName(added) && !olds.some((old) => isLike(old, added)))
      .flatMap((added) => broken(`may now be ${this.text(added)}`));
  }

  private fits(source: ts.Type, target: ts.Type): boolean {
    // Each copy has type parameters of its own, and the compiler can say nothing of types built from them.
    if (source.flags & Instantiable && source.flags === target.flags) {
      const isConstrained = (type: ts.Type) => Boolean(type.flags & TypeParameter && type.getConstraint());
      return isConstrained(source) === isConstrained(target);
    }
    return this.checker.isTypeAssignableTo(source, target);
  }

  private objects(before: ts.Type, now: ts.Type, flow: Flow): Break[] {
    const { checker } = this;
    if (this.isFromLibrary(before) || this.isFromLibrary(now)) return this.libraryTypes(before, now, flow);
    const breaks = before.getProperties().flatMap((old) => {
      const kept = now.getProperties().find(({ name }) => name === old.name);
      if (!kept) return under(`.${old.name}`, broken('was removed'));
      if (flow === 'in' && isOptional(old) && !isOptional(kept))
        return under(`.${old.name}`, broken('is now required'));
      return under(
        `.${old.name}`,
        this.compare(checker.getTypeOfSymbol(old), checker.getTypeOfSymbol(kept), flow),
      );
    });
    if (flow === 'in')
      for (const added of now.getProperties())
        if (!isOptional(added) && !before.getProperties().some(({ name }) => name === added.name))
          breaks.push(...under(`.${added.name}`, broken('is new and required')));

    const [oldValues, values] = [before.getStringIndexType(), now.getStringIndexType()];
    if (oldValues)
      breaks.push(...under('[]', values ? this.compare(oldValues, values, flow) : broken('was removed')));
    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct])
      for (const old of checker.getSignaturesOfType(before, kind)) {
        const attempts = checker
          .getSignaturesOfType(now, kind)
          .map((kept) => this.signatures(old, kept, flow));
        breaks.push(...(nearest(attempts) ?? broken('can no longer be called')));
      }
    return breaks;
  }

  private signatures(before: ts.Signature, now: ts.Signature, flow: Flow): Break[] {
    const { checker } = this;
    const breaks = before.parameters.flatMap((old, index) => {
      const kept = now.parameters[index];
      const [was, is] = [checker.getTypeOfSymbol(old), kept && checker.getTypeOfSymbol(kept)];
      return under(
        `(${old.name})`,
        is ? this.compare(was, is, flow === 'in' ? 'out' : 'in') : broken('was removed'),
      );
    });
    const isRequired = (parameter?: ts.Symbol) => {
      const declaration = parameter?.valueDeclaration as ts.ParameterDeclaration | undefined;
      return declaration !== undefined && !declaration.questionToken && !declaration.dotDotDotToken;
    };
    if (flow === 'out')
      for (const [index, parameter] of now.parameters.entries())
        if (isRequired(parameter) && !isRequired(before.parameters[index]))
          breaks.push(...under(`(${parameter.name})`, broken('is now required')));
    return [...breaks, ...under('()', this.compare(before.getReturnType(), now.getReturnType(), flow))];
  }

  /** Arrays, promises and the like hold our types, which are compared in turn. */
  private libraryTypes(before: ts.Type, now: ts.Type, flow: Flow): Break[] {
    const { checker } = this;
    const [source, target] = flow === 'in' ? [before, now] : [now, before];
    const isLooserArray = checker.isArrayLikeType(source) && target.symbol?.name === 'ReadonlyArray';
    if (targetOf(before) !== targetOf(now) && !isLooserArray)
      return this.fits(source, target) ? [] : broken(`was ${this.text(before)} and is ${this.text(now)}`);
    const [olds, news] = [before, now].map((type) => checker.getTypeArguments(type as ts.TypeReference));
    return olds!.flatMap((old, index) => this.compare(old, news![index] ?? news![0]!, flow));
  }

  private isFromLibrary(type: ts.Type): boolean {
    if (this.checker.isTupleType(type)) return true;
    const file = targetOf(type).isClassOrInterface() && type.symbol.declarations?.[0]?.getSourceFile();
    return Boolean(file) && !this.program.getRootFileNames().includes((file as ts.SourceFile).fileName);
  }

  private text(type: ts.Type): string {
    return this.checker.typeToString(type);
  }
}
