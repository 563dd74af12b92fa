const VALUE_BYTES = 16
const MAX_DEPTH = 12
const ARRAY_SAMPLES = 16

/** Roughly the memory that a JSON value takes. Long arrays are sampled and deep levels skipped, to keep it cheap. */
export function estimateBytes(value: unknown, depth = 0): number {
  if (typeof value === 'string') return VALUE_BYTES + value.length
  if (typeof value !== 'object' || value === null || depth === MAX_DEPTH) return VALUE_BYTES
  let bytes = VALUE_BYTES
  if (Array.isArray(value)) {
    const step = Math.ceil(value.length / ARRAY_SAMPLES)
    for (let index = 0; index < value.length; index += step) bytes += step * estimateBytes(value[index], depth + 1)
  } else {
    for (const key in value) bytes += key.length + estimateBytes((value as Record<string, unknown>)[key], depth + 1)
  }
  return bytes
}
