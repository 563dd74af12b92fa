import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

// A list of things with buttons must hold still, or a click meant for one of them lands on another.

export interface Held<Item> {
  /** As it was last seen. */
  item: Item
  isGone: boolean
}

/** Keeps each item where it was first shown, also once it has gone. New ones come last. `tidy` drops the gone ones. */
export function useHeld<Item>(items: Item[] | undefined, keyOf: (item: Item) => string): [Held<Item>[], () => void] {
  const [seen, setSeen] = useState(() => new Map<string, Item>())
  for (const item of items ?? []) seen.set(keyOf(item), item)
  const present = new Set(items?.map(keyOf))
  return [[...seen].map(([key, item]) => ({ item, isGone: !present.has(key) })), () => setSeen(new Map())]
}

/** It never shrinks. If it grows above the pointer or above the screen, the page scrolls by as much. */
export function Slot({ children }: { children: ComponentChildren }): VNode {
  const element = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const slot = element.current as HTMLElement
    let { width, height } = slot.getBoundingClientRect()
    const observer = new ResizeObserver(() => {
      // At another width, its lines wrap anew.
      if (slot.getBoundingClientRect().width !== width) slot.style.minHeight = ''
      const now = slot.getBoundingClientRect()
      const isAbove = now.top + height < 0 || slot.matches(':has(~ :hover)')
      if (isAbove && now.width === width && now.height > height) scrollPage(slot, now.height - height)
      ;({ width, height } = now)
      slot.style.minHeight = `${height}px`
    })
    observer.observe(slot)
    return () => observer.disconnect()
  }, [])
  return (
    <div ref={element} class="slot" tabIndex={-1}>
      {children}
    </div>
  )
}

function scrollPage(slot: HTMLElement, by: number): void {
  const [page, sheet] = [slot.closest('main'), slot.closest<HTMLElement>('.sheet')]
  if (!page || !sheet) return
  // A short page needs room to scroll into.
  sheet.style.minHeight = `${page.scrollTop + by + page.clientHeight}px`
  page.scrollTop += by
}
