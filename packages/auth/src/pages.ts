import { hash } from 'node:crypto'
import { html, raw } from 'hono/html'

type Markup = ReturnType<typeof html>
type Init = { status: number; headers?: Record<string, string> }

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 24rem; margin: 15vh auto; padding: 0 1rem }
input, button { display: block; box-sizing: border-box; width: 100%; margin: .25rem 0 1rem; padding: .5rem; font: inherit }
[role=alert] { color: light-dark(#b3261e, #f2b8b5) }`

const HEADERS = {
  'Content-Type': 'text/html; charset=utf-8',
  'Content-Security-Policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; base-uri 'none'; frame-ancestors 'none'`,
  'Cache-Control': 'no-store',
  // With `no-referrer`, a form would send `Origin: null`.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
}

export function signInPage(options: {
  next: string
  hasIssuer: boolean
  problem: string | undefined
}): Promise<Response> {
  const { next, hasIssuer, problem } = options
  const query = String(new URLSearchParams({ next }))
  const body = html`${hasIssuer && html`<p><a href="/auth/issuer?${query}">Sign in with your identity provider</a></p>`}
    <form method="post" action="/auth/sign-in?${query}">
      ${problem && html`<p role="alert">${problem}</p>`}
      <label>Token <input name="token" type="password" autocomplete="current-password" required autofocus></label>
      <button>Sign in</button>
    </form>`
  return page(body, { status: problem ? 401 : 200 })
}

export function signOutPage(): Promise<Response> {
  return page(html`<form method="post" action="/auth/sign-out"><button>Sign out</button></form>`, { status: 200 })
}

export function messagePage(message: string, init: Init): Promise<Response> {
  return page(html`<p>${message}</p><p><a href="/auth/sign-in">Sign in</a></p>`, init)
}

async function page(body: Markup, { status, headers }: Init): Promise<Response> {
  const text = await html`<!doctype html>
<html lang="en">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Sluice</title>
  <style>${raw(STYLE)}</style>
  <main><h1>Sluice</h1>${body}</main>
</html>`
  return new Response(String(text), { status, headers: { ...HEADERS, ...headers } })
}
