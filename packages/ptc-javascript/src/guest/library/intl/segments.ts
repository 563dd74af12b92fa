/** Where each segment starts and, for words, whether it is one. */
export type Boundaries = { starts: number[]; isWordLike: boolean[] }

/** What `Segmenter#segment` returns. */
export function createSegments(input: string, { starts, isWordLike }: Boundaries): Iterable<Intl.SegmentData> & object {
  const segmentAt = (position: number): Intl.SegmentData => {
    const index = starts[position] as number
    const data = { segment: input.slice(index, starts[position + 1]), index, input }
    return isWordLike.length ? { ...data, isWordLike: isWordLike[position] } : data
  }
  const segments = {
    *[Symbol.iterator](): Generator<Intl.SegmentData> {
      for (let position = 0; position < starts.length; position++) yield segmentAt(position)
    },

    containing(at: unknown): Intl.SegmentData | undefined {
      const index = Math.trunc(Number(at)) || 0
      if (index < 0 || index >= input.length) return undefined
      let low = 0
      for (let high = starts.length; high - low > 1; ) {
        const middle = (low + high) >> 1
        if ((starts[middle] as number) <= index) low = middle
        else high = middle
      }
      return segmentAt(low)
    },
  }
  return Object.create(segments)
}
