import type { GatewayOptions } from '@sluice/gateway'
import type { SluiceConfig } from 'sluice'

/** The gateway mounts an executor of its own, which must keep to the config's limits. */
export function executorOptions({ limits }: SluiceConfig): GatewayOptions['executor'] {
  return { outputBytes: limits?.outputBytes, sdkChars: limits?.sdkChars }
}
