import { components } from './components.ts'
import { TypeNames } from './names.ts'
import type { SchemaModel } from './read-schema.ts'
import { ANY, digestOf, referencesOf, type Type } from './type.ts'

/** A type, with the SDK's name for each name that it refers to. */
export interface LinkedType {
  readonly type: Type
  readonly links: ReadonlyMap<string, string>
}

/** The named types of one SDK. Equal definitions share a name across tools, and different ones never do. */
export class Definitions {
  readonly #names = new TypeNames()
  readonly #nameByIdentity = new Map<string, string>()
  readonly #byName = new Map<string, LinkedType>()

  entries(): Iterable<[name: string, definition: LinkedType]> {
    return this.#byName
  }

  get(name: string): LinkedType | undefined {
    return this.#byName.get(name)
  }

  /** Adds the definitions that the model uses, and returns its root. */
  link({ root, definitions }: SchemaModel): LinkedType {
    const links = new Map<string, string>()
    const typeOf = (name: string): Type => definitions.get(name) ?? ANY
    const successors = (name: string): string[] => [...referencesOf(typeOf(name), 'all')]

    // Types that refer to each other are equal only as a group, and only if what they refer to is equal too.
    for (const group of components(referencesOf(root, 'all'), successors)) {
      const identity = digestOf(
        group.sort().map((name) => {
          const { digest, note } = typeOf(name)
          return [name, digest, note, successors(name).map((next) => links.get(next))]
        }),
      )
      for (const local of group) {
        const name = this.#nameByIdentity.get(identity + local) ?? this.#names.claim(local)
        this.#nameByIdentity.set(identity + local, name)
        links.set(local, name)
        if (!this.#byName.has(name)) this.#byName.set(name, { type: typeOf(local), links })
      }
    }
    return { type: root, links }
  }
}
