import { render } from 'preact'
import { App } from './app.tsx'
import { takeToken } from './lib/client.ts'

takeToken()
// A new link that is pasted into an open tab changes only the fragment.
addEventListener('hashchange', () => takeToken() && location.reload())
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return
  event.preventDefault()
  document.querySelector<HTMLElement>('input[type=search]')?.focus()
})
render(<App />, document.body)
