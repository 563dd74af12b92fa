import { useLayoutEffect, useState } from 'preact/hooks'

// The reader's place is all in the address: `#/runs/ID?search=mail&call=4`.

const PLACE_KEY = 'sluice-place'
/** These belong to the list of runs, and so stay when another run is opened. */
const LIST_PARAMS = ['search', 'status', 'limit']

const changes = new EventTarget()
const lastByView = new Map<string, string>()
/** A browser ignores an address that changes too fast, so this is what counts. */
let place = ''

/** Follows the address. With none, as after a new link, it goes back to where the reader was. */
export function followAddress(): void {
  const isPlace = location.hash.startsWith('#/')
  moveTo(isPlace ? location.hash : place || (localStorage.getItem(PLACE_KEY) ?? '#/runs'))
}

/** The parts of the path after `#/`. */
export function useRoute(): string[] {
  const [, setPlace] = useState(place)
  useLayoutEffect(() => {
    const follow = (): void => setPlace(place)
    changes.addEventListener('change', follow)
    return () => changes.removeEventListener('change', follow)
  }, [])
  return parse().parts
}

/** A parameter of the address, which is empty by default. To change one adds no step to the history. */
export function useParam(name: string): [string, (value: string) => void] {
  useRoute()
  return [parse().params.get(name) ?? '', (value) => setParams({ [name]: value })]
}

export function setParams(values: Record<string, string>): void {
  const { path, params } = parse()
  moveTo(addressOf(path, { ...Object.fromEntries(params), ...values }))
}

export function linkTo(sessionId: string, { program, call = '' }: { program?: number; call?: string } = {}): string {
  const path = `#/runs/${encodeURIComponent(sessionId)}${program === undefined ? '' : `/${program}`}`
  return addressOf(path, { ...listParams(), call })
}

export function linkToList(): string {
  return addressOf('#/runs', listParams())
}

/** Another view opens as it was left. */
export function linkToView(view: string): string {
  return view === 'runs' && parse().parts[0] === view ? linkToList() : (lastByView.get(view) ?? `#/${view}`)
}

function moveTo(address: string): void {
  place = address
  lastByView.set(parse().parts[0] ?? '', place)
  changes.dispatchEvent(new Event('change'))
  localStorage.setItem(PLACE_KEY, place)
  if (location.hash !== place) history.replaceState(null, '', place)
}

function listParams(): Record<string, string> {
  const { params } = parse(lastByView.get('runs') ?? '')
  return Object.fromEntries([...params].filter(([name]) => LIST_PARAMS.includes(name)))
}

function addressOf(path: string, params: Record<string, string>): string {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)))
  return query ? `${path}?${query}` : path
}

function parse(address = place): { path: string; parts: string[]; params: URLSearchParams } {
  const [path = '', query] = address.split('?', 2)
  return { path, parts: path.split('/').slice(1).filter(Boolean).map(decodePart), params: new URLSearchParams(query) }
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}
