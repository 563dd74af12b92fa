import { unescape as decodePercent } from 'node:querystring'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'

const MAX_SCHEMA_OBJECTS = 500_000

/** The root, or a part with an `$id`: what `#` means inside it. */
interface Resource {
  readonly root: JsonValue
  readonly anchors: Map<string, JsonObject>
}

export interface References {
  /** What each schema's `$ref` points to. One that points to nothing in the document is absent. */
  readonly targets: ReadonlyMap<JsonObject, JsonValue>
  /** What the references call each of those targets. The root has no name. */
  readonly names: ReadonlyMap<JsonValue, string>
}

/** Resolves every `$ref` within the document. Nothing is ever fetched. */
export function resolveReferences(root: JsonValue): References {
  const { sources, resources } = scan(root)
  const targets = new Map<JsonObject, JsonValue>()
  const names = new Map<JsonValue, string>()
  for (const { schema, reference, enclosing } of sources) {
    const [id = '', encoded = ''] = reference.split('#')
    const fragment = decodePercent(encoded)
    const resource = id ? resources.get(id) : enclosing
    const isPointer = fragment === '' || fragment.startsWith('/')
    // Bundlers often leave pointers to the outer document inside a part that has an `$id`.
    const target = isPointer
      ? (follow(resource?.root, fragment) ?? (id ? undefined : follow(root, fragment)))
      : resource?.anchors.get(fragment)
    if (target === undefined) continue
    targets.set(schema, target)
    if (isJsonObject(target)) names.set(target, segmentsOf(`/${fragment || id}`).at(-1) ?? '')
  }
  return { targets, names }
}

interface Scan {
  sources: { schema: JsonObject; reference: string; enclosing: Resource }[]
  resources: Map<string, Resource>
}

function scan(root: JsonValue): Scan {
  const found: Scan = { sources: [], resources: new Map() }
  const queue: [JsonValue, Resource][] = [[root, { root, anchors: new Map() }]]
  for (const [value, outer] of queue) {
    let enclosing = outer
    if (isJsonObject(value)) {
      const { $id, $anchor, $dynamicAnchor } = value
      const [id, legacyAnchor] = typeof $id === 'string' ? $id.split('#') : []
      if (id) found.resources.set(id, (enclosing = { root: value, anchors: new Map() }))
      for (const anchor of [$anchor, $dynamicAnchor, legacyAnchor]) {
        if (typeof anchor === 'string') enclosing.anchors.set(anchor, value)
      }
      const reference = referenceOf(value)
      if (reference !== undefined) found.sources.push({ schema: value, reference, enclosing })
    }
    for (const child of Object.values(value ?? {}))
      if (typeof child === 'object' && child) queue.push([child, enclosing])
    if (queue.length > MAX_SCHEMA_OBJECTS) throw new RangeError(`it holds over ${MAX_SCHEMA_OBJECTS} objects`)
  }
  return found
}

export function referenceOf(schema: JsonObject): string | undefined {
  const reference = schema.$ref ?? schema.$dynamicRef
  return typeof reference === 'string' ? reference : undefined
}

function segmentsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'))
}

function follow(root: JsonValue | undefined, pointer: string): JsonValue | undefined {
  let value = root
  for (const key of segmentsOf(pointer)) {
    value = typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined
  }
  return value
}
