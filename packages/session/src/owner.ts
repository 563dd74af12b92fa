// A session's `owner` is a user and, if it began under one, a preset. The spelling is stored, so it cannot change.

export const LOCAL_USER = 'local'
const PRESET_MARK = ' preset:'

export function ownerOf(user = LOCAL_USER, preset?: string): string {
  return preset === undefined ? user : user + PRESET_MARK + preset
}

export function presetOf(owner: string | undefined): string | undefined {
  const at = owner?.indexOf(PRESET_MARK) ?? -1
  return at < 0 ? undefined : owner?.slice(at + PRESET_MARK.length)
}

export function userOf(owner = LOCAL_USER): string {
  return owner.split(PRESET_MARK, 1)[0] as string
}
