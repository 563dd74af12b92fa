/** The code that the SDK gives to what a transport refuses. */
const REFUSED = -32000

export function refusal(
  status: number,
  message: string,
  { code = REFUSED, headers }: { code?: number; headers?: Record<string, string> } = {},
): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status, headers })
}
