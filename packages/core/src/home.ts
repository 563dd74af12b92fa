import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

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
