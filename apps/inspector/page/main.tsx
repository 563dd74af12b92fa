import { render } from 'preact'
import { App } from './app.tsx'
import { takeToken } from './lib/client.ts'
import { followAddress } from './lib/route.ts'

/** A new link that is pasted into an open tab changes only the fragment. */
function arrive(): Promise<void> {
  const taken = takeToken(location.hash)
  followAddress()
  return taken
}

/** When a button goes because it was pressed, the keyboard stays in the part that it was in. */
function keepFocus(): void {
  let ancestry: HTMLElement[] = []
  addEventListener('focusin', (event) => {
    ancestry = event.composedPath().filter((each) => each instanceof HTMLElement)
  })
  new MutationObserver(() => {
    if (document.activeElement !== document.body || ancestry[0]?.isConnected) return
    ancestry.find((each) => each.isConnected && each.hasAttribute('tabindex'))?.focus({ preventScroll: true })
  }).observe(document.body, { childList: true, subtree: true })
}

addEventListener('hashchange', arrive)
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return
  event.preventDefault()
  document.querySelector<HTMLElement>('input[type=search]')?.focus()
})
keepFocus()
await arrive()
render(<App />, document.body)
