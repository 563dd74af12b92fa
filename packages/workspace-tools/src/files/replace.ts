import { randomUUID } from 'node:crypto'
import { constants, type Stats } from 'node:fs'
import { lstat, open, rename, rm } from 'node:fs/promises'
import { SluiceError } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import { type Folder, notAFile } from './folder.ts'

/** The file that a write would replace, if there is one. */
export async function replaceable(folder: Folder, name: string): Promise<Stats | undefined> {
  const stats = await lstat(folder.entry(name)).catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw error
  })
  if (!stats) return undefined
  if (!stats.isFile()) throw notAFile(name, stats.isDirectory())
  // A rename would go through regardless.
  if (!(stats.mode & constants.S_IWUSR)) throw new SluiceError(`${name} is marked read-only.`, 'EACCES')
  return stats
}

/** A reader sees the old file or the new one, never a part. The new one has the old one's permissions. */
export async function replaceFile(folder: Folder, name: string, text: string, old: Stats | undefined): Promise<void> {
  const draft = folder.entry(`.sluice-${randomUUID()}.tmp`)
  const file = await open(draft, 'wx', old ? 0o600 : 0o666)
  try {
    await file.writeFile(text)
    if (old) {
      // Only root may give a file away.
      await file.chown(old.uid, old.gid).catch(() => {})
      await file.chmod(old.mode & 0o777)
    }
    await file.sync()
    await rename(draft, folder.entry(name))
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  } finally {
    await file.close()
  }
}
