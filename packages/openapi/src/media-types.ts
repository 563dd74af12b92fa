/** A media type without its parameters. */
export function essenceOf(mediaType: string): string {
  return (mediaType.split(';')[0] as string).trim().toLowerCase()
}

export function isJsonType(mediaType: string): boolean {
  return /[/+]json$/.test(essenceOf(mediaType))
}

export function isTextType(mediaType: string): boolean {
  return /^text\/|[/+.-](xml|yaml|csv|html|ndjson|jsonl|javascript|graphql|sql|toml|jwt|diff|patch|urlencoded)$/.test(
    essenceOf(mediaType),
  )
}
