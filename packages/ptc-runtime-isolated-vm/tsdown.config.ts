import { engineBundles } from '../../tsdown.engine.ts'

export default engineBundles('src/child.ts', 'src/watchdog.ts')
