import { resolve } from 'node:path'
import type { SandboxPolicy } from '@sluice/core'
import { SANDBOX_MODES } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import { type ConfinedLaunch, type Confiner, type Launch, unavailable } from './launch.ts'
import { type FileAccess, Layout } from './layout.ts'
import { bubblewrap } from './linux/bubblewrap.ts'
import { ownCode } from './own-code.ts'
import { seatbelt } from './seatbelt.ts'
import { sessionMode } from './session-mode.ts'
import { type Authorization, type AuthorizeRequest, authorize, reasonToAsk, type WideningRequest } from './widening.ts'

declare module 'cordis' {
  interface Context {
    sandboxPolicy: SandboxPolicyService
  }
}

const userKeys = { mode: z.enum(SANDBOX_MODES).default('read-only'), workspaceRoot: z.string().min(1).default('.') }

/** The `sandbox` key of a config file. */
export const SandboxConfig = z.strictObject(userKeys).prefault({})

const Config = z.object({ ...userKeys, protectedPaths: z.array(z.string().min(1)).default([]) }).prefault({})

/** Says which file mode applies, and confines processes to it. */
export class SandboxPolicyService extends Service {
  static readonly Config = Config

  private readonly deployment: SandboxPolicy
  /** One list for each registration, so that two owners can protect the same path. */
  private readonly protections = new Set<readonly string[]>()
  private readonly confiner: Confiner

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'sandboxPolicy')
    const { mode, workspaceRoot, protectedPaths } = Config.parse(config)
    this.deployment = Object.freeze({ mode, workspaceRoot: resolve(workspaceRoot) })
    this.protections.add([...protectedPaths.map((path) => resolve(path)), ...ownCode()])
    this.confiner = platformConfiner()
  }

  /** The session's own mode if it has set one, and else the deployment's. */
  resolve({ session }: { session?: Session | undefined } = {}): SandboxPolicy {
    const mode = session && sessionMode(session)
    return mode ? Object.freeze({ ...this.deployment, mode }) : this.deployment
  }

  /** Keeps a file or folder, which need not exist, from whatever starts between now and the end of this context. */
  protect(path: string): () => void {
    const { protections } = this
    const paths = [resolve(path)]
    return this.ctx.effect(() => {
      protections.add(paths)
      return () => void protections.delete(paths)
    })
  }

  /** The `needsApproval` of a tool that takes `sandbox_permissions`, so that its question can pause a run. */
  needsApproval(request: WideningRequest): string | false {
    const { agent, session = agent?.session } = request.context
    return reasonToAsk(request, this.resolve({ session }))
  }

  /** The policy for one call of a tool that has `WIDENING_PARAMETERS`. Throws if it asks for more and does not get it. */
  authorize(request: AuthorizeRequest): Promise<Authorization> {
    const { agent, session = agent?.session } = request.context
    return authorize(request, this.resolve({ session }), this.ctx.get('approval'))
  }

  /** The command line that runs `launch` under `policy`. Throws `SANDBOX_UNAVAILABLE` if there is none. */
  confine(policy: SandboxPolicy, launch: Launch): ConfinedLaunch {
    return this.confiner(this.layout(policy), launch)
  }

  /** The same rules, for a tool that runs on the host. Take them anew for each call. */
  files(policy: SandboxPolicy): FileAccess {
    return this.layout(policy)
  }

  private layout(policy: SandboxPolicy): Layout {
    return new Layout(policy, [...this.protections].flat())
  }
}

function platformConfiner(): Confiner {
  if (process.platform === 'linux') return bubblewrap()
  if (process.platform === 'darwin') return seatbelt
  return () => {
    throw unavailable('That takes Linux or macOS. On Windows, install WSL 2 and, inside it, bubblewrap.')
  }
}
