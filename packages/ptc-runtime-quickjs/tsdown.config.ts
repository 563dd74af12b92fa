import { engineBundles } from '../../tsdown.engine.ts'

export default engineBundles('src/worker.ts')
