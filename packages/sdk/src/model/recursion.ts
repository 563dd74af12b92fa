/** A recursive function written as a generator, so that its frames live on the heap and depth cannot overflow. */
export type Recursion<T> = Generator<Recursion<unknown>, T, unknown>

/** The recursive call: `const result = yield* descend(f(child))`. */
export function* descend<T>(call: Recursion<T>): Recursion<T> {
  return (yield call) as T
}

export function evaluate<T>(root: Recursion<T>): T {
  const stack: Recursion<unknown>[] = [root]
  let returned: unknown
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const step = frame.next(returned)
    if (step.done) {
      returned = step.value
      stack.pop()
    } else stack.push(step.value)
  }
  return returned as T
}
