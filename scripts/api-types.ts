import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { ParameterDeclaration } from 'typescript/unstable/ast'
import {
  API,
  type Checker,
  ModifierFlags,
  type Project,
  type Signature,
  SignatureKind,
  type StringLiteralType,
  SymbolFlags,
  type Type,
  TypeFlags,
  type TypeReference,
  type Symbol as TypeSymbol,
} from 'typescript/unstable/sync'
import { ROOT } from './workspace.ts'

// Asking the compiler whether the new API is assignable to the old is not enough: it lets an optional key vanish and
// a method's parameter narrow, and refuses any class with a private member. So this walks both APIs side by side, as
// the compiler resolves them, and asks it about the leaves.

/** The path of each entry point's declarations, by the entry's name. */
export type Declarations = Map<string, string>

/** Who makes a value. Sluice must still accept all that a user makes, and still give all that a user reads. */
type Maker = 'sluice' | 'user'

/** Users get these from Sluice and only hand them back, so they may gain required members. So may any class. */
const MADE_BY_SLUICE = new Set(['Sluice', 'ToolSet', 'Catalog'])

const NOTHING = TypeFlags.Undefined | TypeFlags.Null | TypeFlags.Void
const HIDDEN = ModifierFlags.Private | ModifierFlags.Protected

/** `folder` holds the released declarations, and a `cordis.d.ts` that gathers what they add to cordis. */
export function typeBreaks(folder: string, released: Declarations, current: Declarations): string[] {
  const config = join(folder, 'tsconfig.json')
  const cordis = { before: join(folder, 'cordis.d.ts'), now: join(folder, 'cordis-now.d.ts') }
  writeFileSync(cordis.now, "export { Context, Events } from 'cordis'")
  const files = [...released.values(), ...current.values(), cordis.before, cordis.now]
  writeFileSync(config, JSON.stringify({ extends: join(ROOT, 'tsconfig.base.json'), files, include: [] }))

  const compiler = new API({ cwd: ROOT })
  try {
    const project = compiler.updateSnapshot({ openProjects: [config] }).getProject(config) as Project
    const comparison = new Comparison(project, basename(folder))
    const entries = [...released].flatMap(([name, before]) =>
      comparison.entry(name === 'index' ? 'sluice' : `sluice/${name}`, before, current.get(name)),
    )
    return [...new Set([...entries, ...comparison.cordis(cordis.before, cordis.now)])]
  } finally {
    compiler.close()
  }
}

/** Each method returns the breaks that it finds. `at` names the place for their reader. */
class Comparison {
  private readonly project: Project
  private readonly checker: Checker
  private readonly releasedFolder: string
  private readonly compared = new Map<string, string[]>()
  // Each question is a round trip to the compiler's process.
  private readonly typeMembers = new Map<Type, Map<string, TypeSymbol>>()
  private readonly symbolTypes = new Map<TypeSymbol, Type>()

  constructor(project: Project, releasedFolder: string) {
    this.project = project
    this.checker = project.checker
    this.releasedFolder = releasedFolder.toLowerCase()
  }

  entry(at: string, beforeFile: string, nowFile: string | undefined): string[] {
    if (!nowFile) return [`${at} is gone`]
    const [before, now] = [this.module(beforeFile), this.module(nowFile)]
    const types = this.exportedTypes(now)
    return [
      ...this.members(at, this.typeOf(before), this.typeOf(now), 'sluice'),
      ...[...this.exportedTypes(before)].flatMap(([name, type]) => {
        const other = types.get(name)
        return other ? this.types(name, type, other, 'sluice') : `${at}.${name} is gone`
      }),
    ]
  }

  /** Sluice makes the services on `ctx`, and users make the listeners of events. */
  cordis(beforeFile: string, nowFile: string): string[] {
    const [before, now] = [beforeFile, nowFile].map((file) => this.exportedTypes(this.module(file)))
    const compare = (name: string, maker: Maker): string[] =>
      this.members(name, before?.get(name) as Type, now?.get(name) as Type, maker)
    return [...compare('Context', 'sluice'), ...compare('Events', 'user')]
  }

  private types(at: string, before: Type, now: Type, maker: Maker): string[] {
    if (before.isErrorType() || now.isErrorType()) return [`${at} has a type that does not resolve`]
    if (before.id === now.id) return []
    const [olds, news] = [this.cases(before), this.cases(now)]
    const isOpen = (maker === 'user' ? news : olds).some(({ flags }) => flags & TypeFlags.AnyOrUnknown)
    if (isOpen || (maker === 'sluice' && before.flags & TypeFlags.Void)) return []
    const place = this.nameOf(before) ?? at
    const breaks = olds.flatMap((old) => this.keptCase(place, old, news, maker))
    if (maker === 'user') return breaks
    const strangers = news.filter((type) => !this.isExpected(type, olds, news))
    return [...breaks, ...strangers.map((type) => `${place} may now be ${this.checker.typeToString(type)}`)]
  }

  /** One case of a released union must live on in some case of the new one. */
  private keptCase(at: string, old: Type, news: readonly Type[], maker: Maker): string[] {
    if (maker === 'sluice' && old.flags & NOTHING) return []
    if (news.some((type) => type.id === old.id || (!isObject(type) && this.checker.isTypeAssignableTo(old, type))))
      return []
    let closest: string[] | undefined
    for (const type of this.counterparts(old, news)) {
      const breaks = this.objectsOnce(at, old, type, maker)
      if (!breaks.length) return []
      if (!closest || breaks.length < closest.length) closest = breaks
    }
    return closest ?? [`${at} can no longer be ${this.checker.typeToString(old)}`]
  }

  /** The shapes that may stand for a released one. A name, or a tag such as `kind: 'deny'`, rules out most of a union. */
  private counterparts(old: Type, news: readonly Type[]): Type[] {
    const shapes = isObject(old) ? news.filter(isObject) : []
    if (shapes.length < 2) return shapes
    const name = old.getSymbol()?.name
    const namesakes = name?.startsWith('__') ? [] : shapes.filter((shape) => name && shape.getSymbol()?.name === name)
    if (namesakes.length) return namesakes
    const tags = [...this.membersOf(old)].filter(([, member]) => this.typeOf(member).isStringLiteralType())
    return shapes.filter((shape) =>
      tags.every(([key, tag]) => {
        const other = this.membersOf(shape).get(key)
        const type = other && this.typeOf(other)
        return type && (!type.isStringLiteralType() || type.value === (this.typeOf(tag) as StringLiteralType).value)
      }),
    )
  }

  /** A result that was a choice of words, or of shapes, may gain another. It may not become something else. */
  private isExpected(type: Type, olds: readonly Type[], news: readonly Type[]): boolean {
    if (isObject(type)) {
      const shapes = olds.filter(isObject).length
      if (shapes > 1 || news.filter(isObject).length === shapes) return true
      return olds.some((old) => isObject(old) && !this.objectsOnce('', old, type, 'sluice').length)
    }
    return olds.some((old) => this.checker.isTypeAssignableTo(type, old) || old.flags & type.flags & TypeFlags.Literal)
  }

  private objectsOnce(at: string, before: Type, now: Type, maker: Maker): string[] {
    const key = `${before.id} ${now.id} ${maker}`
    if (!this.compared.has(key)) {
      // A type that mentions itself finds this, and stops.
      this.compared.set(key, [])
      this.compared.set(key, [...new Set(this.objects(this.nameOf(before) ?? at, before, now, maker))])
    }
    return this.compared.get(key) as string[]
  }

  private objects(at: string, before: Type, now: Type, given: Maker): string[] {
    const symbol = before.getSymbol()
    const isNominal = symbol && symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface)
    if (isNominal && !this.isReleased(symbol)) return this.libraryTypes(at, before, now, given)
    if (this.checker.isTupleType(before)) return this.tuples(at, before, now, given)

    const maker = (symbol && symbol.flags & SymbolFlags.Class) || MADE_BY_SLUICE.has(at) ? 'sluice' : given
    return [
      ...this.members(at, before, now, maker),
      ...this.newDuties(at, before, now, maker),
      ...this.indexes(at, before, now, maker),
      ...this.signatures(at, before, now, maker, SignatureKind.Call),
      ...this.signatures(`new ${at}`, before, now, maker, SignatureKind.Construct),
    ]
  }

  /** Arrays, promises, zod schemas and the like: only what Sluice puts in them can have changed. */
  private libraryTypes(at: string, before: Type, now: Type, maker: Maker): string[] {
    const { checker } = this
    const [oldInput, newInput] = [before, now].map((type) => checker.getPropertyOfType(type, '_input'))
    if (oldInput && newInput) return this.types(at, this.typeOf(oldInput), this.typeOf(newInput), 'user')

    const [source, target] = maker === 'user' ? [before, now] : [now, before]
    const [from, to] = [source, target].map((type) => (type.isTypeReference() ? type.getTarget() : type)) as [
      Type,
      Type,
    ]
    if (from.id === to.id || to.getSymbol()?.name === `Readonly${from.getSymbol()?.name}`) {
      const news = checker.getTypeArguments(now as TypeReference)
      const olds = checker.getTypeArguments(before as TypeReference)
      return olds.flatMap((old, index) => this.types(at, old, news[index] ?? old, maker))
    }
    if (checker.isTypeAssignableTo(source, target)) return []
    return [`${at} was ${checker.typeToString(before)}, and is now ${checker.typeToString(now)}`]
  }

  private tuples(at: string, before: Type, now: Type, maker: Maker): string[] {
    if (!this.checker.isTupleType(now)) return this.libraryTypes(at, before, now, maker)
    const news = this.checker.getTypeArguments(now as TypeReference)
    const breaks = this.checker.getTypeArguments(before as TypeReference).flatMap((old, index) => {
      const element = news[index]
      return element ? this.types(`${at}[${index}]`, old, element, maker) : `${at}[${index}] is gone`
    })
    return [...breaks, ...this.newDuties(at, before, now, maker)]
  }

  private members(at: string, before: Type, now: Type, maker: Maker): string[] {
    const members = this.membersOf(now)
    return [...this.membersOf(before)].flatMap(([name, old]) => {
      const place = `${at}.${name}`
      const member = members.get(name)
      if (!member) return `${place} is gone`
      const [was, is] = [modifiersOf(old), modifiersOf(member)]
      const gained = is & ~was
      if (gained & HIDDEN) return `${place} is no longer public`
      if (maker === 'sluice' && gained & ModifierFlags.Readonly) return `${place} is now read-only`
      // A subclass writes the abstract members, and anyone may call them.
      const makers: Maker[] = was & ModifierFlags.Abstract ? ['sluice', 'user'] : [maker]
      return makers.flatMap((by) => this.types(place, this.typeOf(old), this.typeOf(member), by))
    })
  }

  /** Members that a user's object or subclass must have now, and could do without before. */
  private newDuties(at: string, before: Type, now: Type, maker: Maker): string[] {
    const isDuty = (member: TypeSymbol | undefined): boolean =>
      member !== undefined &&
      !(member.flags & SymbolFlags.Optional) &&
      (maker === 'user' || Boolean(modifiersOf(member) & ModifierFlags.Abstract))
    const olds = this.membersOf(before)
    return [...this.membersOf(now)]
      .filter(([name, member]) => isDuty(member) && !isDuty(olds.get(name)))
      .map(([name]) => `${at}.${name} is now required`)
  }

  private indexes(at: string, before: Type, now: Type, maker: Maker): string[] {
    const indexes = this.checker.getIndexInfosOfType(now)
    return this.checker.getIndexInfosOfType(before).flatMap(({ keyType, valueType }) => {
      const index = indexes.find((other) => this.checker.isTypeAssignableTo(keyType, other.keyType))
      return index ? this.types(`${at}.*`, valueType, index.valueType, maker) : `${at} no longer takes any key`
    })
  }

  private signatures(at: string, before: Type, now: Type, maker: Maker, kind: SignatureKind): string[] {
    const overloads = this.checker.getSignaturesOfType(now, kind)
    return this.checker.getSignaturesOfType(before, kind).flatMap((old) => {
      const tries = overloads.map((overload) => this.signature(at, old, overload, maker))
      return tries.sort((a, b) => a.length - b.length)[0] ?? `${at} can no longer be called`
    })
  }

  private signature(at: string, before: Signature, now: Signature, maker: Maker): string[] {
    const { checker } = this
    if (now.isAbstract && !before.isAbstract) return [`${at} is now abstract`]
    const caller = maker === 'user' ? 'sluice' : 'user'
    const [olds, news] = [before.getParameters(), now.getParameters()]
    const breaks = olds.flatMap(({ name }, index) => {
      // The compiler calls a destructured parameter `__0`.
      const place = `${at}(${name.startsWith('__') ? `argument ${index + 1}` : name})`
      if (index >= news.length && !now.hasRestParameter) return `${place} is gone`
      const [old, type] = [before, now].map((signature) => checker.getParameterType(signature, index)) as [Type, Type]
      return this.types(place, old, type, caller)
    })
    if (caller === 'user' && news.filter(isRequired).length > olds.filter(isRequired).length)
      breaks.push(`${at} now needs more arguments`)
    const [old, type] = [before, now].map((signature) => checker.getReturnTypeOfSignature(signature)) as [Type, Type]
    return [...breaks, ...this.types(`${at}()`, old, type, maker)]
  }

  /** The cases of a union. A generic type stands for all that it may be. */
  private cases(type: Type): readonly Type[] {
    if (type.isUnionType()) return type.getTypes().flatMap((member) => this.cases(member))
    if (!(type.flags & TypeFlags.InstantiableNonPrimitive)) return [type]
    const bound = this.checker.getBaseConstraintOfType(type)
    return bound && bound.id !== type.id ? this.cases(bound) : [this.checker.getUnknownType()]
  }

  private membersOf(type: Type): Map<string, TypeSymbol> {
    // A member named by a symbol is `__@asyncDispose@12`, with a number that differs between declarations.
    const named = (member: TypeSymbol): [string, TypeSymbol] => [member.name.replace(/^__@(.*)@\d+$/, '[$1]'), member]
    return once(this.typeMembers, type, () => new Map(this.checker.getPropertiesOfType(type).map(named)))
  }

  private module(file: string): TypeSymbol {
    const source = this.project.program.getSourceFile(file)
    const symbol = source && this.checker.getSymbolAtLocation(source)
    if (!symbol) throw new Error(`${file} is missing or exports nothing. Run \`npm run setup\` to build it.`)
    return symbol
  }

  private exportedTypes(module: TypeSymbol): Map<string, Type> {
    const types = new Map<string, Type>()
    for (const exported of this.checker.getExportsOfModule(module)) {
      const symbol = exported.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(exported) : exported
      if (symbol.flags & SymbolFlags.Type) types.set(exported.name, this.checker.getDeclaredTypeOfSymbol(symbol))
    }
    return types
  }

  private typeOf(symbol: TypeSymbol): Type {
    return once(this.symbolTypes, symbol, () => this.checker.getTypeOfSymbol(symbol) as Type)
  }

  private nameOf(type: Type): string | undefined {
    const symbol = type.getAliasSymbol() ?? type.getSymbol()
    const isNamed = symbol && symbol.flags & (SymbolFlags.TypeAlias | SymbolFlags.Interface | SymbolFlags.Class)
    return isNamed && this.isReleased(symbol) ? symbol.name : undefined
  }

  private isReleased(symbol: TypeSymbol): boolean {
    return symbol.declarations.some(({ path }) => path.toLowerCase().includes(this.releasedFolder))
  }
}

function once<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute())
  return cache.get(key) as Value
}

function isObject({ flags }: Type): boolean {
  return Boolean(flags & (TypeFlags.Object | TypeFlags.Intersection))
}

function isRequired(parameter: TypeSymbol): boolean {
  const node = parameter.valueDeclaration?.resolve() as ParameterDeclaration | undefined
  return !node?.questionToken && !node?.dotDotDotToken
}

function modifiersOf(member: TypeSymbol): ModifierFlags {
  const { modifierFlags = 0 } = (member.valueDeclaration?.resolve() ?? {}) as { modifierFlags?: ModifierFlags }
  const isGetter = (member.flags & SymbolFlags.Accessor) === SymbolFlags.GetAccessor
  return modifierFlags | (isGetter ? ModifierFlags.Readonly : 0)
}
