import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { essenceOf, isJsonType, isTextType } from '../media-types.ts'
import { type Documents, listOf, objectOf, proseOf, textOf } from './documents.ts'
import {
  type Body,
  type FormField,
  type Operation,
  type Parameter,
  type Place,
  type Serialization,
  WITH_HEADERS,
} from './model.ts'
import { anyOf, COMBINATIONS, FILE, isFile, Schemas } from './schemas.ts'
import { upgradeOperation } from './swagger.ts'

/** Each place with its styles, the default first. Where parameters share a name, the first place here keeps it. */
const STYLES: Record<Place, string[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form', 'cookie'],
}
const PLACES = Object.keys(STYLES) as Place[]
/** OpenAPI says to ignore the first three as parameters. The others would let an argument redirect or reframe a request. */
const NOT_ARGUMENTS =
  /^(accept|content-type|authorization|cookie|host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|proxy-.*|x-forwarded-host|x-(original|rewrite)-url|x-(http-)?method(-override)?)$/i
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/
const BODY_KINDS: Body['kind'][] = ['json', 'form', 'multipart', 'text', 'binary']

type Exchange = Pick<Operation, 'parameters' | 'body' | 'produces' | 'result'>

/** Reads what operations take and give. */
export class OperationReader {
  readonly requests: Schemas
  readonly responses: Schemas
  readonly #documents: Documents

  constructor(documents: Documents) {
    this.#documents = documents
    this.requests = new Schemas(documents, 'request')
    this.responses = new Schemas(documents, 'response')
  }

  /** Throws the reason if it cannot be a tool. */
  read(method: string, path: string, pathItem: JsonObject, written: JsonObject): Exchange {
    const { root } = this.#documents
    const followed = { ...written, parameters: this.#merge(pathItem, written), responses: this.#successes(written) }
    const operation: JsonObject = root.swagger ? upgradeOperation(root, method, followed) : followed
    const hasBody = operation.requestBody && method !== 'get' && method !== 'head'
    const body = hasBody ? this.#body(this.#documents.object(operation.requestBody, 'its requestBody')) : undefined
    const parameters = this.#parameters(path, listOf(operation.parameters).map(objectOf), body ? ['body'] : [])
    return { parameters, body, ...this.#result(method, objectOf(operation.responses)) }
  }

  /** An operation's own parameter replaces that of its path. */
  #merge(...owners: JsonObject[]): JsonObject[] {
    const merged = new Map<string, JsonObject>()
    for (const { parameters } of owners) {
      if (parameters && !Array.isArray(parameters)) throw new Error('its parameters are not a list')
      for (const entry of listOf(parameters)) {
        const parameter = this.#documents.object(entry, 'a parameter')
        const [name, place] = [textOf(parameter.name), textOf(parameter.in)]
        if (!place || (!name && place !== 'body')) throw new Error('a parameter lacks "name" or "in"')
        merged.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, parameter)
      }
    }
    return [...merged.values()]
  }

  #successes({ responses }: JsonObject): JsonObject {
    const all = Object.entries(objectOf(responses))
    const successes = all.filter(([status]) => status.startsWith('2'))
    const chosen = successes.length ? successes : all.filter(([status]) => status === 'default' && all.length === 1)
    return Object.fromEntries(
      chosen.map(([status, entry]) => [status, this.#documents.object(entry ?? {}, 'a response')]),
    )
  }

  #parameters(path: string, declared: JsonObject[], otherFields: string[]): Parameter[] {
    const inPath = new Set(Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name]) => name as string))
    const parameters = declared
      .map((parameter) => this.#parameter(parameter))
      .filter(({ name, in: place }) =>
        place === 'path' ? inPath.delete(name) : place !== 'header' || !NOT_ARGUMENTS.test(name),
      )
    for (const name of inPath)
      parameters.push(this.#parameter({ name, in: 'path', schema: { type: ['string', 'number'] } }))

    const names = new Set(parameters.map(({ name }) => name))
    const taken = new Set([...otherFields, WITH_HEADERS, '__proto__'])
    for (const parameter of parameters.toSorted((a, b) => PLACES.indexOf(a.in) - PLACES.indexOf(b.in))) {
      const isFree = (field: string): boolean => !taken.has(field) && (field === parameter.name || !names.has(field))
      while (!isFree(parameter.field)) parameter.field = `${parameter.in}_${parameter.field}`
      taken.add(parameter.field)
    }
    return parameters
  }

  #parameter(parameter: JsonObject): Parameter {
    const name = textOf(parameter.name)
    const place = PLACES.find((known) => known === parameter.in)
    if (!place) throw new Error(`its parameter ${name} is in "${textOf(parameter.in)}", which is no place for one`)
    if (place === 'header' && !HEADER_NAME.test(name)) throw new Error(`"${name}" is not the name of a header`)
    const [mediaType = '', content] = Object.entries(objectOf(parameter.content))[0] ?? []
    const description = proseOf(parameter.description)
    return {
      name,
      in: place,
      field: name,
      required: place === 'path' || parameter.required === true,
      schema: {
        ...this.requests.convert(parameter.schema ?? objectOf(content).schema),
        ...(description && { description }),
        ...(parameter.deprecated === true && { deprecated: true }),
      },
      ...serializationOf(parameter, place),
      ...(isJsonType(mediaType) && { isJson: true }),
    }
  }

  #body({ content, required, description }: JsonObject): Body | undefined {
    const offers = Object.entries(objectOf(content)).map(([mediaType, media]) =>
      this.#offer(mediaType, objectOf(media)),
    )
    const hasFiles = ({ fields }: Offer): boolean => Object.values(fields).some((field) => field.isFile)
    // Only multipart can carry a file.
    const rank = (offer: Offer): number =>
      BODY_KINDS.indexOf(offer.kind) +
      (offer.kind !== 'multipart' && hasFiles(offer) ? 2.5 : 0) +
      (offer.mediaType === 'application/json' ? 0 : 0.1)
    const [best] = offers.toSorted((a, b) => rank(a) - rank(b))
    if (!best) return undefined
    const fixed = best.kind === 'binary' ? FILE : best.kind === 'text' ? { type: 'string' } : undefined
    const schema = fixed ?? this.requests.convert(best.schema)
    const isForm = best.kind === 'form' || best.kind === 'multipart'
    return {
      ...best,
      // An upgraded form says so only of its fields.
      required:
        required === true ||
        (isForm && required === undefined && Boolean(this.#documents.root.swagger && schema.required)),
      schema: { ...schema, ...(proseOf(description) && { description: proseOf(description) }) },
      fields: isForm ? best.fields : {},
    }
  }

  #offer(declared: string, { schema, encoding }: JsonObject): Offer {
    const parts = this.requests.parts(schema, COMBINATIONS)
    const kind = kindOf(essenceOf(declared), parts)
    const fields: [string, FormField][] = []
    const properties = parts.flatMap((part) => Object.entries(objectOf(part.properties)))
    for (const [name, property] of properties) {
      const settings = objectOf(objectOf(encoding)[name])
      const own = this.requests.parts(property, COMBINATIONS)
      const isStyled = ['style', 'explode', 'allowReserved'].some((key) => key in settings)
      const field = {
        ...([...own, ...own.flatMap(({ items }) => this.requests.parts(items))].some(isFile) && { isFile: true }),
        ...(/^[^*,]+$/.test(textOf(settings.contentType)) && { contentType: textOf(settings.contentType) }),
        ...(isStyled && { serialization: serializationOf(settings, 'query') }),
      }
      fields.push([name, field])
    }
    const usual = kind === 'json' ? 'application/json' : kind === 'text' ? 'text/plain' : 'application/octet-stream'
    return { kind, mediaType: declared.includes('*') ? usual : declared, schema, fields: Object.fromEntries(fields) }
  }

  #result(method: string, responses: JsonObject): Pick<Operation, 'produces' | 'result'> {
    const produces = new Set<string>()
    const schemas = Object.entries(responses).map(([status, response]): JsonObject | undefined => {
      if (status === '204' || status === '205' || method === 'head') return { type: 'null' }
      const offers = Object.entries(objectOf(objectOf(response).content))
      const rank = (type: string): number => (essenceOf(type) === 'application/json' ? 0 : isJsonType(type) ? 1 : 2)
      const [mediaType, media] = offers.toSorted(([a], [b]) => rank(a) - rank(b))[0] ?? []
      if (mediaType === undefined) return undefined
      const { schema } = objectOf(media)
      const kind = kindOf(essenceOf(mediaType), this.responses.parts(schema))
      produces.add(mediaType)
      if (kind === 'text') return { type: 'string' }
      return kind === 'json' && isJsonObject(schema) ? this.responses.convert(schema) : undefined
    })
    // Nothing is known of a response without a schema, but a type that the others give is still worth having.
    const known = schemas.filter((schema) => schema !== undefined)
    const saysNothing = known.length < schemas.length && known.every(({ type }) => type === 'null')
    const result = anyOf(known)
    return { produces: [...produces], ...(!saysNothing && Object.keys(result).length > 0 && { result }) }
  }
}

/** One of the media types in which a body can be sent. */
type Offer = Omit<Body, 'required' | 'schema'> & { schema: JsonValue | undefined }

function kindOf(essence: string, schemas: JsonObject[]): Body['kind'] {
  if (essence === 'application/x-www-form-urlencoded') return 'form'
  if (essence === 'multipart/form-data') return 'multipart'
  const isBytes = schemas.some(isFile)
  if (isJsonType(essence) || essence === '*/*') return isBytes ? 'binary' : 'json'
  return isTextType(essence) ? 'text' : 'binary'
}

function serializationOf(settings: JsonObject, place: Place): Serialization {
  const style = textOf(settings.style) || (STYLES[place][0] as string)
  // `form` and `simple` are often written for each other, and mean the usual style of the place.
  const known = STYLES[place].includes(style)
    ? style
    : ['form', 'simple'].includes(style)
      ? STYLES[place][0]
      : undefined
  if (!known) throw new Error(`a ${place} parameter cannot have the style "${style}"`)
  const separator = settings['x-separator']
  return {
    style: known,
    explode:
      typeof settings.explode === 'boolean' ? settings.explode : ['form', 'cookie'].includes(style) && !separator,
    ...(settings.allowReserved === true && place === 'query' && { allowReserved: true }),
    ...(typeof separator === 'string' && { separator }),
  }
}
