import { type Field, membersOf, type Type, type TypeOf, union } from './model/type.ts'

/** Each link of a chain repeats the fields of all before it, so a longer chain would make the text quadratic. */
const MAX_REFERENCES = 64

/**
 * Python has no intersection type, so objects are merged into one. The fields of alternatives become optional.
 * Gives no fields if the members are not objects.
 */
export function mergeFields(root: TypeOf<'union' | 'intersection'>, resolve: (name: string) => Type): Field[] {
  const certain: Field[] = []
  const possible: Field[] = []
  const followed = new Set<string>()
  const parts: [Type, Field[]][] = [[root, certain]]
  for (const [type, fields] of parts) {
    if (type.kind === 'object') for (const field of type.fields) fields.push(field)
    if (type.kind === 'reference' && !followed.has(type.name)) {
      if (followed.add(type.name).size > MAX_REFERENCES) return []
      parts.push([resolve(type.name), fields])
    }
    if (!('members' in type)) continue
    for (const member of membersOf(type)) parts.push([member, type.kind === 'union' ? possible : fields])
  }

  const certainByName = Map.groupBy(certain, ({ name }) => name)
  return [...Map.groupBy([...certain, ...possible], ({ name }) => name)].map(([name, all]) => {
    const own = certainByName.get(name) ?? []
    const types = (fields: Field[]): Type[] => fields.map(({ type }) => type).filter(isTelling)
    const options = types(all)
    const type = narrowest(types(own)) ?? (options.length ? union(options) : (all[0] as Field).type)
    return { name, type, required: own.some(({ required }) => required) }
  })
}

/** Of types that all hold at once, the one that says most. */
export function narrowest(types: readonly Type[]): Type | undefined {
  return types.find(({ kind }) => kind === 'literal' || kind === 'union') ?? types.find(isTelling)
}

function isTelling({ kind }: Type): boolean {
  return kind !== 'any' && kind !== 'unknown'
}
