import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { formatNumber } from '../lib/format.ts'
import { highlight, type Piece } from '../lib/highlight.ts'

/** Characters that show as nothing, or that change how their neighbours are shown. */
const HIDDEN = /[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]--[\n\t]]+/v
/** The joiners and selectors that make up a standard emoji hide nothing. */
const EMOJI_OR_HIDDEN = new RegExp(`(\\p{RGI_Emoji}\\uFE0F?)|(${HIDDEN.source})`, 'v')
const FIRST_LENGTH = 10_000

function spellOut(characters: string): string {
  const code = (character: string): string => (character.codePointAt(0) ?? 0).toString(16).toUpperCase()
  return Array.from(characters, (character) => `U+${code(character).padStart(4, '0')}`).join(' ')
}

/** Text from a tool, a model or a program. Everything in it can be seen, and nothing in it is obeyed. */
export function Text({ children }: { children: string }): VNode {
  const text = children.replaceAll('\r\n', '\n')
  const parts = HIDDEN.test(text) ? text.split(EMOJI_OR_HIDDEN) : [text]
  const show = (part: string | undefined, index: number): VNode | string | undefined =>
    part && index % 3 === 2 ? <mark class="hidden">{spellOut(part)}</mark> : part
  return <bdi dir="ltr">{parts.map(show)}</bdi>
}

function Pieces({ pieces }: { pieces: Piece[] }): VNode {
  return (
    <>
      {pieces.map(({ text, type }) => (
        <span data-token={type}>
          <Text>{text}</Text>
        </span>
      ))}
    </>
  )
}

interface BlockProps {
  text: string
  language?: string | undefined
  /** For what a person approves, which is never cut short. */
  isWhole?: boolean
}

export function Block({ text, language, isWhole = false }: BlockProps): VNode {
  const [expanded, setExpanded] = useState<string>()
  const shown = isWhole || expanded === text ? text : text.slice(0, FIRST_LENGTH)
  const body = useMemo(() => {
    if (!language || shown.length > FIRST_LENGTH) return <Text>{shown}</Text>
    return highlight(shown, language).map((pieces, index) => [index ? '\n' : '', <Pieces pieces={pieces} />])
  }, [shown, language])
  return (
    <pre class={isWhole ? 'block whole' : 'block'}>
      {body}
      {shown.length < text.length && (
        <button type="button" class="more" onClick={() => setExpanded(text)}>
          Show {formatNumber(text.length - shown.length)} more characters
        </button>
      )}
    </pre>
  )
}

/** Arguments or a result, which may be JSON. */
export function Value({ text, isWhole = false }: Omit<BlockProps, 'language'>): VNode {
  return <Block text={text} language={/^[[{]/.test(text) ? 'json' : undefined} isWhole={isWhole} />
}

export function Images({ urls = [] }: { urls: string[] | undefined }): VNode {
  return (
    <>
      {urls.map((url, index) => (
        <img class="image" src={url} alt={`Image ${index + 1}`} />
      ))}
    </>
  )
}

interface SourceProps {
  code: string
  language: string
  failure?: { line?: number; message: string } | undefined
}

export function Source({ code, language, failure }: SourceProps): VNode {
  const { line, message = '' } = failure ?? {}
  return useMemo(
    () => (
      <ol class="source" ref={scrollToFailure}>
        {highlight(code.trimEnd(), language).map((pieces, index) => (
          <li class={index + 1 === line ? 'failing' : undefined}>
            <code>
              <Pieces pieces={pieces} />
            </code>
            {index + 1 === line && (
              <p>
                <Text>{message.split('\n', 1).join().slice(0, 200)}</Text>
              </p>
            )}
          </li>
        ))}
      </ol>
    ),
    [code, language, line, message],
  )
}

function scrollToFailure(list: HTMLElement | null): void {
  const failing = list?.querySelector<HTMLElement>('.failing')
  if (list && failing) list.scrollTop = failing.offsetTop - list.clientHeight / 2
}
