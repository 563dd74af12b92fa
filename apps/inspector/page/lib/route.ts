import { useEffect, useState } from 'preact/hooks'

/** The parts of the address after `#/`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash)
  useEffect(() => {
    const follow = (): void => setHash(location.hash)
    follow()
    addEventListener('hashchange', follow)
    return () => removeEventListener('hashchange', follow)
  }, [])
  return hash.split('/').slice(1).filter(Boolean).map(decodePart)
}

export function linkTo(sessionId: string, program?: number): string {
  return `#/runs/${encodeURIComponent(sessionId)}${program === undefined ? '' : `/${program}`}`
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}
