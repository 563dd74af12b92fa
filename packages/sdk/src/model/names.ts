/** Hands out type names that are identifiers in any language and never repeat: `Page`, `Page_2`, `Page_3`. */
export class TypeNames {
  readonly #uses = new Map<string, number>()

  claim(hint: string): string {
    const words = hint
      .slice(0, 60)
      .replace(/_\d+$/, '')
      .split(/[^A-Za-z\d]+/)
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')
    const base = /^[A-Z]/.test(joined) ? joined : `Type${joined}`
    const use = (this.#uses.get(base) ?? 0) + 1
    this.#uses.set(base, use)
    return use === 1 ? base : `${base}_${use}`
  }
}
