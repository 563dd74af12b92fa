// The tasks of bench/agent.ts. Each has two fixed scripts that stand in for a model, and the answer that both must give.
// A script yields the calls of one reply, gets the text of their results, and returns its answer. The native scripts
// make independent calls in one reply, and use a server's batch tools.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

type Script = () => Generator<[name: string, args: object][], string, string[]>

export interface Task {
  title: string
  prompt: string
  native: Script
  ptc: Script
  answer: string
  /** Whether its writes happened. */
  isDone?(folder: string): boolean
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index)
const filler = (lines: number): string =>
  range(lines)
    .map((n) => `Line ${n} says what was agreed, and by whom.\n`)
    .join('')
const read = (path: string): [string, object] => ['fs__read_text_file', { path }]

const orders = range(12).map((day) =>
  range(30).map((n) => ({ id: day * 30 + n, paid: n % 3 > 0, cents: 100 + day * n })),
)
const people = range(40).map((n) => ({ name: `Person ${n}`, team: `Team ${n % 4}` }))

export function writeFixtures(folder: string): void {
  const write = (path: string, text: string): void => {
    mkdirSync(join(folder, path, '..'), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  for (const [day, rows] of orders.entries()) write(`orders/${day}.json`, JSON.stringify(rows))
  for (const n of range(6)) write(`chain/${n * 7}.md`, `${filler(15)}${n < 5 ? `next: ${n * 7 + 7}.md` : 'owner: Ada'}`)
  for (const n of range(8)) write(`services/${n}.conf`, `${filler(10)}host=${n % 2 ? 'old' : 'new'}.example\n`)
  write('people.csv', people.map(({ name, team }) => `${name},${team}`).join('\n'))
  write('notes/today.md', 'The launch has moved. The new plan is in plan.md.')
  write('notes/plan.md', 'We launch on Friday.')
}

function oneProgram(description: string, code: string): Script {
  return function* () {
    const [result] = yield [['run_code', { code: code.replace(/\n +/g, '\n'), description }]]
    return result
  }
}

export const TASKS: Task[] = [
  {
    title: 'Total the paid orders in 12 files',
    prompt: 'What is the total, in cents, of the paid orders in orders/?',
    answer: String(orders.flat().reduce((sum, { paid, cents }) => sum + (paid ? cents : 0), 0)),
    *native() {
      const [listing] = yield [['fs__list_directory', { path: 'orders' }]]
      const paths = listing.match(/\d+\.json/g).map((name) => `orders/${name}`)
      const [files] = yield [['fs__read_multiple_files', { paths }]]
      return String([...files.matchAll(/true,"cents":(\d+)/g)].reduce((sum, [, cents]) => sum + Number(cents), 0))
    },
    ptc: oneProgram(
      'Total the paid orders',
      `const { content } = await tools.fs.list_directory({ path: 'orders' })
      const files = await Promise.all(content.match(/\\d+\\.json/g).map((name) => tools.fs.read_text_file({ path: 'orders/' + name })))
      return files.flatMap((file) => JSON.parse(file.content)).filter((order) => order.paid).reduce((sum, order) => sum + order.cents, 0)`,
    ),
  },
  {
    title: 'Follow a chain of 6 files',
    prompt: 'Start at chain/0.md and follow each "next:" line. Who is the owner at the end?',
    answer: 'Ada',
    *native() {
      let [text] = yield [read('chain/0.md')]
      while (text.includes('next: ')) [text] = yield [read(`chain/${text.split('next: ')[1]}`)]
      return text.split('owner: ')[1]
    },
    ptc: oneProgram(
      'Follow the chain',
      `let text = 'next: 0.md'
      while (text.includes('next: ')) text = (await tools.fs.read_text_file({ path: 'chain/' + text.split('next: ')[1] })).content
      return text.split('owner: ')[1]`,
    ),
  },
  {
    title: 'Copy 40 rows from a file to the memory server',
    prompt: 'Store each row of people.csv (name,team) as a person in the knowledge graph. How many are in Team 2?',
    answer: '10',
    *native() {
      const [csv] = yield [read('people.csv')]
      const rows = csv.split('\n').map((row) => row.split(','))
      const entities = rows.map(([name, team]) => ({ name, entityType: 'person', observations: [team] }))
      const [stored] = yield [['memory__create_entities', { entities }]]
      return String(stored.match(/Team 2/g).length)
    },
    ptc: oneProgram(
      'Store the people',
      `const rows = (await tools.fs.read_text_file({ path: 'people.csv' })).content.split('\\n').map((row) => row.split(','))
      const { entities } = await tools.memory.create_entities({ entities: rows.map(([name, team]) => ({ name, entityType: 'person', observations: [team] })) })
      return entities.filter((person) => person.observations.includes('Team 2')).length`,
    ),
    isDone: (folder) => readFileSync(join(folder, 'memory.jsonl'), 'utf8').includes('Person 39'),
  },
  {
    title: 'Edit the 4 of 8 files that name an old host',
    prompt: 'In services/, replace old.example with new.example. How many files changed?',
    answer: '4',
    *native() {
      const [listing] = yield [['fs__list_directory', { path: 'services' }]]
      const paths = listing.match(/\d+\.conf/g).map((name) => `services/${name}`)
      const texts = (yield [['fs__read_multiple_files', { paths }]])[0].split('\n---\n')
      const stale = paths.filter((_, index) => texts[index].includes('old.example'))
      yield stale.map((path) => [
        'fs__edit_file',
        { path, edits: [{ oldText: 'old.example', newText: 'new.example' }] },
      ])
      return String(stale.length)
    },
    ptc: oneProgram(
      'Replace the host',
      `let changed = 0
      for (const name of (await tools.fs.list_directory({ path: 'services' })).content.match(/\\d+\\.conf/g)) {
        const path = 'services/' + name
        if (!(await tools.fs.read_text_file({ path })).content.includes('old.example')) continue
        await tools.fs.edit_file({ path, edits: [{ oldText: 'old.example', newText: 'new.example' }] })
        changed++
      }
      return changed`,
    ),
    isDone: (folder) =>
      range(8).every((n) => readFileSync(join(folder, `services/${n}.conf`), 'utf8').includes('new.')),
  },
  {
    // Only a reader can tell from the first note what to open next, so a program saves no step.
    title: 'Read a note, then the note that it mentions',
    prompt: 'Going by notes/today.md, when do we launch?',
    answer: 'We launch on Friday.',
    *native() {
      yield [read('notes/today.md')]
      return (yield [read('notes/plan.md')])[0]
    },
    *ptc() {
      const readNote = (name: string): ReturnType<Script> =>
        oneProgram('Read a note', `return (await tools.fs.read_text_file({ path: 'notes/${name}' })).content`)()
      yield* readNote('today.md')
      return yield* readNote('plan.md')
    },
  },
]
