import { hash, randomUUID } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { link, mkdir, rm } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { codeOf, messageOf, replaceFile } from '@sluice/core/internal'
import { MAX_SOURCE_BYTES, NAME, NAME_RULE } from './program.ts'

const SIGNATURE = /^\/\/ Saved by save_program.* \[([\da-f]{16})\]\r?\n/

/** The files of the `programs` folder. */
export class ProgramFolder {
  readonly path: string

  constructor(path: string) {
    this.path = path
  }

  fileOf(name: string): string {
    return join(this.path, `${name}.ts`)
  }

  /** For each name, a text that changes when its file does. A folder that is not there yet has none. */
  versions(): Map<string, string> {
    const files = statSync(this.path, { throwIfNoEntry: false }) ? readdirSync(this.path) : []
    const names = files.flatMap((file) => /^([^.].*)(?<!\.d)\.ts$/s.exec(file)?.[1] ?? [])
    return new Map(names.sort().map((name) => [name, this.#versionOf(name)]))
  }

  read(name: string): string {
    if (!NAME.test(name)) throw new Error(`${NAME_RULE}. Rename it.`)
    const file = realpathSync(this.fileOf(name))
    if (!file.startsWith(realpathSync(this.path) + sep))
      throw new Error('it links to a file outside the folder. Move that file here.')
    const stats = statSync(file)
    if (!stats.isFile()) throw new Error('it is not a file.')
    if (stats.size > MAX_SOURCE_BYTES) throw new Error(`it is over ${MAX_SOURCE_BYTES} bytes. Split it.`)
    const bytes = readFileSync(file)
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
    } catch {
      throw new Error('it is not UTF-8 text. Save it as UTF-8.')
    }
  }

  /** `saved` is a file that is exactly as `save` left it. A person wrote or edited any other. */
  authorOf(name: string): 'nobody' | 'saved' | 'person' {
    const stats = lstatSync(this.fileOf(name), { throwIfNoEntry: false })
    if (!stats) return 'nobody'
    if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES) return 'person'
    const text = readFileSync(this.fileOf(name), 'utf8')
    const [signature = '', digest] = SIGNATURE.exec(text) ?? []
    return digest === digestOf(text.slice(signature.length)) ? 'saved' : 'person'
  }

  /** Returns false, and changes nothing, if a person's file has the name. */
  async save(name: string, source: string): Promise<boolean> {
    const text = `// Saved by save_program, which may replace it until you edit it. [${digestOf(source)}]\n${source}`
    await mkdir(this.path, { recursive: true })
    const author = this.authorOf(name)
    if (author === 'saved') await replaceFile(this.fileOf(name), text)
    if (author !== 'nobody') return author === 'saved'

    // Unlike a rename, a link fails if a file has appeared meanwhile.
    const draft = join(this.path, `.${randomUUID()}.tmp`)
    try {
      await replaceFile(draft, text)
      await link(draft, this.fileOf(name))
      return true
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return this.save(name, source)
      throw error
    } finally {
      await rm(draft, { force: true })
    }
  }

  #versionOf(name: string): string {
    try {
      const { ino, size, ctimeNs } = statSync(this.fileOf(name), { bigint: true })
      return `${ino} ${size} ${ctimeNs}`
    } catch (error) {
      return messageOf(error)
    }
  }
}

/** Git may change the line ends, which is no edit. */
function digestOf(source: string): string {
  return hash('sha256', source.replaceAll('\r\n', '\n')).slice(0, 16)
}
