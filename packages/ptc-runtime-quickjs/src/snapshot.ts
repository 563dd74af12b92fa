import type { Contents, Layout } from './heap-image.ts'
import type { Addresses, Value } from './realm.ts'

// An import would also load the module's streams and promises, in every engine.
const { readFileSync, writeFileSync } = process.getBuiltinModule('node:fs')

/** A line of JSON, then the bytes. By way of the package's root, because this file also runs from `src`. */
const FILE = new URL('../dist/snapshot.bin', import.meta.url)

/** QuickJS with the guest loaded. The build takes it, so that no engine has to compile the guest. */
export interface Snapshot extends Contents {
  layout: Layout
  addresses: Addresses
  /** The methods of the `Guest`. */
  receive: Value
  collect: Value
}

export function writeSnapshot({ statics, heap, ...header }: Snapshot): void {
  const line = `${JSON.stringify({ ...header, staticsBytes: statics.length })}\n`
  writeFileSync(FILE, Buffer.concat([Buffer.from(line), statics, heap]))
}

export function readSnapshot(): Snapshot {
  const file = readFileSync(FILE)
  const start = file.indexOf('\n') + 1
  const { staticsBytes, ...header } = JSON.parse(file.toString('utf8', 0, start))
  return { ...header, statics: file.subarray(start, start + staticsBytes), heap: file.subarray(start + staticsBytes) }
}
