/** A test for tool names. In a pattern, `*` stands for any run of characters, dots included. */
export function matcher(patterns: readonly string[]): (name: string) => boolean {
  if (!patterns.length) return () => false
  const alternatives = patterns.map((pattern) => pattern.split(/\*+/).map(RegExp.escape).join('.*'))
  const expression = new RegExp(`^(?:${alternatives.join('|')})$`, 's')
  return (name) => expression.test(name)
}
