import { create, indexOf, mapGet, mapSet, NativeMap, NativeProxy, stringify } from './intrinsics.ts'
import { INSPECT } from './library/environment.ts'

const TO_PRIMITIVE = Symbol.toPrimitive
const { isNaN: isNotANumber } = Number
const percentEncode = encodeURIComponent
/** What `+` gives for a placeholder and a number, or for two placeholders. */
const isSum: (text: string) => unknown = RegExp.prototype.exec.bind(
  /^(?:[\d.e+-]+⟦[^⟧]*⟧|⟦[^⟧]*⟧(?:[\d.e+-]+|⟦[^⟧]*⟧))$/,
)

/** What a program gets as the results of calls that a dry run only planned, and what it did with them. */
export class StandIns {
  /** The program did something whose outcome depends on a real result. */
  hasSteered = false
  /** A placeholder became text, or left the guest. */
  hasFlowed = false
  /** For each placeholder, the function that gives its marker as a whole value. */
  #markers: Map<unknown, () => string> | undefined
  #unexplainedReads = 0

  /**
   * A proxy cannot see a test such as `list.filter((t) => t.ok)`. So a field that was read, and then neither passed
   * on nor read further, counts as tested.
   */
  get hasUnexplainedReads(): boolean {
    return this.#unexplainedReads > 0
  }

  /** Any field of it is another such stand-in, and as text it says where it came from. Every reading steers. */
  opaque(path: string): object {
    const describe = (): string => `<${path}>`
    const handler: ProxyHandler<object> = create(null)
    handler.get = (_, key) => {
      // Resolving a promise looks for this.
      if (key === 'then') return undefined
      this.hasSteered = true
      if (key === 'toJSON' || key === 'toString' || key === TO_PRIMITIVE) return describe
      return typeof key === 'string' ? this.opaque(`${path}.${key}`) : undefined
    }
    handler.has = () => this.#steer(false)
    handler.ownKeys = () => this.#steer([])
    return new NativeProxy(create(null), handler)
  }

  /** It can flow into arguments and text, as the marker that `Placeholder` describes. `keys` is JSON, less brackets. */
  placeholder(prefix: string, keys = ''): object {
    let isExplained = !keys
    if (keys) this.#unexplainedReads++
    const explain = (): void => {
      if (!isExplained) this.#unexplainedReads--
      isExplained = true
    }
    const marker = (sign: '' | '='): string => {
      explain()
      this.hasFlowed = true
      return `⟦${sign}${prefix}:${percentEncode(`[${keys}]`)}⟧`
    }
    const toPrimitive = (hint: string): string => (hint === 'number' ? this.#steer(marker('')) : marker(''))

    const handler: ProxyHandler<object> = create(null)
    handler.get = (_, key) => {
      if (key === 'then') return undefined
      if (key === TO_PRIMITIVE) return toPrimitive
      // In JSON text it stands for the value, which may need no quotes.
      if (key === 'toJSON') return () => marker('=')
      if (key === 'toString' || key === INSPECT) return () => marker('')
      if (typeof key === 'symbol') return this.#steer(undefined)
      explain()
      return this.placeholder(prefix, `${keys}${keys && ','}${stringify(key)}`)
    }
    handler.has = () => this.#steer(false)
    handler.ownKeys = () => this.#steer([])
    handler.getOwnPropertyDescriptor = () => this.#steer(undefined)
    handler.getPrototypeOf = () => this.#steer(null)
    handler.set = () => this.#steer(true)
    handler.deleteProperty = () => this.#steer(true)
    const proxy = new NativeProxy(create(null), handler)
    mapSet((this.#markers ??= new NativeMap()), proxy, () => marker('='))
    return proxy
  }

  /** What crosses to the host for a value, if that is a placeholder. */
  readonly markerOf = (value: unknown): string | undefined => this.#markers && mapGet(this.#markers, value)?.()

  /** The program tests or compares this value. Text made from a placeholder counts too, as does NaN parsed from it. */
  noteTest(value: unknown): void {
    if (!this.#markers) return
    const isDerived = typeof value === 'string' ? indexOf(value, '⟦') >= 0 : isNotANumber(value)
    if (isDerived || mapGet(this.#markers, value)) this.hasSteered = true
  }

  /** A proxy cannot tell whether `+` adds or joins text, but the outcome shows it. */
  noteSum(value: unknown): void {
    if (this.#markers && typeof value === 'string' && isSum(value)) this.hasSteered = true
  }

  #steer<T>(answer: T): T {
    this.hasSteered = true
    return answer
  }
}
