import { createRequire } from 'node:module'
import { join } from 'node:path'
import { messageOf } from '@sluice/core/internal'
import { proxiedFetch } from '@sluice/upstream/internal'

const LIBRARY = '@huggingface/transformers'
const TESTED_VERSION = '4.3.2'

export interface ModelOptions {
  /** A name on the Hugging Face hub, or the absolute path of a folder. */
  readonly model: string
  /** Which of the model's ONNX files to use, such as `q8` or `fp32`. */
  readonly dtype: string
  /** Where the library may be installed, and where downloaded models are kept. */
  readonly folder: string
}

export interface Model {
  /** A vector of length 1, so that a dot product is a cosine. */
  embed(text: string): Promise<Float32Array>
  dispose(): Promise<void>
}

/** The part of the library in use. Its own types are absent from a default install. */
interface Transformers {
  env?: { fetch?: typeof proxiedFetch }
  pipeline(task: 'feature-extraction', model: string, options: { dtype: string; cache_dir: string }): Promise<Extractor>
}

interface Extractor {
  (text: string, options: { pooling: 'mean'; normalize: true }): Promise<{ data: Float32Array }>
  dispose(): Promise<void>
}

export async function loadModel({ model, dtype, folder }: ModelOptions): Promise<Model> {
  const library = loadLibrary(folder)
  if (library.env) library.env.fetch = proxiedFetch
  const extract = await library
    .pipeline('feature-extraction', model, { dtype, cache_dir: join(folder, 'models') })
    .catch((cause) => {
      const remedy = 'Allow its download, or set `model` to a folder that holds it'
      throw new Error(`The model ${model} did not load. ${remedy}: ${messageOf(cause)}`, { cause })
    })
  return {
    // One text at a time: in a batch, a quantised model's vector for a text depends on its neighbours.
    embed: async (text) => (await extract(text, { pooling: 'mean', normalize: true })).data,
    dispose: () => extract.dispose(),
  }
}

/** Looks in `folder` as well as beside this package, which a global install or a clone cannot easily add to. */
function loadLibrary(folder: string): Transformers {
  const require = createRequire(import.meta.url)
  try {
    return require(require.resolve(LIBRARY, { paths: [folder, import.meta.dirname] }))
  } catch (cause) {
    const command = `npm install --prefix "${folder}" --ignore-scripts ${LIBRARY}@${TESTED_VERSION}`
    throw new Error(`${messageOf(cause).split('\n')[0]}. Run this, then restart: ${command}`, { cause })
  }
}
