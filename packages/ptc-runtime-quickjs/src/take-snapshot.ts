import { preludeScript } from '@sluice/ptc-javascript/internal/engine'
import { findLayout, HeapImage } from './heap-image.ts'
import { Realm } from './realm.ts'
import { instantiate } from './sandbox.ts'
import { writeSnapshot } from './snapshot.ts'
import { compileWasm } from './thread.ts'

// The last step of this package's build.

// Emscripten would copy this script's path into memory.
process.argv.length = 1

const { memory, emscripten } = await instantiate({
  wasm: compileWasm(),
  memoryMb: 0,
  outOfMemory() {
    throw new Error('The guest does not fit in the least memory that an engine can have.')
  },
})
const layout = findLayout(memory, emscripten)
const realm = new Realm(emscripten)
const guest = realm.call(realm.evaluate(preludeScript(), 'prelude.js'), realm.newHost())
const [receive, collect] = [realm.get(guest, 'receive'), realm.get(guest, 'collect')]
writeSnapshot({ layout, addresses: realm.addresses, receive, collect, ...new HeapImage(memory, layout, 0).save() })
