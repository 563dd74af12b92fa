const DURATIONS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const
const SIZES = [
  ['GB', 1e9],
  ['MB', 1e6],
  ['kB', 1e3],
] as const

const oneDecimal = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' })
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

function scaled(amount: number, units: readonly (readonly [string, number])[], smallest: string): string {
  const [unit, size] = units.find(([, size]) => amount >= size) ?? [smallest, 1]
  return `${oneDecimal.format(amount / size)} ${unit}`
}

export const formatDuration = (ms: number): string => (ms < 1 ? '<1 ms' : scaled(Math.round(ms), DURATIONS, 'ms'))
export const formatBytes = (bytes: number): string => scaled(bytes, SIZES, 'B')
export const formatNumber = (count: number): string => oneDecimal.format(count)
export const plural = (count: number, noun: string): string => `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`

/** Such as `2 × mail, publish`. */
export function tally(names: string[]): string {
  return [...Map.groupBy(names, String)].map(([name, { length }]) => times(length, name)).join(', ')
}

export function times(count: number, name: string): string {
  return count > 1 ? `${formatNumber(count)} × ${name}` : name
}

export function formatTime(time: number): string {
  return (new Date(time).toDateString() === new Date().toDateString() ? clock : calendar).format(time)
}
