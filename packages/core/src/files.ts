import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

/** Where Sluice keeps its state: `SLUICE_HOME`, or else the platform's usual state folder. */
export function sluiceHome(): string {
  const { SLUICE_HOME, XDG_STATE_HOME, LOCALAPPDATA } = process.env
  if (SLUICE_HOME) return resolve(SLUICE_HOME)
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'sluice')
  if (process.platform === 'win32') return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'sluice')
  return join(XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'sluice')
}

/** Creates the folder, readable by its owner only, and returns its path. */
export function ensurePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  return path
}

/** Replaces a file of Sluice's own state. Only its owner can read it, or any folder that is made for it. */
export async function replacePrivateFile(path: string, text: string): Promise<void> {
  ensurePrivateFolder(dirname(path))
  await replaceFile(path, text, { mode: 0o600 })
}

/** Writes a draft and renames it, so a reader sees the old file or the new one, never a part. */
export async function replaceFile(
  path: string,
  text: string,
  permissions?: { mode: number; uid?: number; gid?: number },
): Promise<void> {
  const draft = join(dirname(path), `.sluice-${randomUUID()}.tmp`)
  const file = await open(draft, 'wx', permissions ? 0o600 : 0o666)
  try {
    await file.writeFile(text)
    if (permissions) {
      // Only root may give a file away. -1 leaves an id as it is.
      await file.chown(permissions.uid ?? -1, permissions.gid ?? -1).catch(() => {})
      await file.chmod(permissions.mode & 0o777)
    }
    await file.sync()
    await rename(draft, path)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  } finally {
    await file.close()
  }
}
