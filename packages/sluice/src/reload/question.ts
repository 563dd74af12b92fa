/** The `name` of the approval request that asks whether to load a file which a tool may have written. */
export const RELOAD_QUESTION = 'sluice/reload'
