import { InvalidArgumentError } from 'commander'

export function positiveInteger(text: string): number {
  const value = Number(text)
  if (Number.isInteger(value) && value > 0 && value < 2 ** 31) return value
  throw new InvalidArgumentError('Expected a positive whole number.')
}
