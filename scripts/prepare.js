import { spawnSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'

// npm runs this to install Sluice from a git URL. pnpm runs it after each install in a clone, and needs nothing of it.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  // What npm has just installed is no use to the workspace, and pnpm would ask before removing it.
  if (existsSync('node_modules/.package-lock.json')) rmSync('node_modules', { recursive: true })
  // On the PATH, the `node` that ran this may be the one that was just removed.
  const args = ['scripts/setup.js', 'package:write', '--in-place']
  process.exitCode = spawnSync(process.env.npm_node_execpath, args, { stdio: 'inherit' }).status ?? 1
}
