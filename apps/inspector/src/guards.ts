import type { MiddlewareHandler } from 'hono'
import { secureHeaders } from 'hono/secure-headers'

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/
const [SELF, NONE] = [["'self'"], ["'none'"]]

/** Refuses a name that was rebound to loopback, and any other page, even one on another port of this machine. */
export const sameOriginOnly: MiddlewareHandler = async (c, next) => {
  const [host = '', origin] = [c.req.header('host'), c.req.header('origin')]
  if (!LOOPBACK_HOST.test(host)) return c.text('The inspector answers only as 127.0.0.1 or localhost.', 403)
  if (origin !== undefined && origin !== `http://${host}`) return c.text('Other pages may not use the inspector.', 403)
  await next()
}

/** The page runs only its own files, cannot be framed, and cannot turn a string into markup. */
export const browserRules: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: [...SELF, 'data:'],
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
})
