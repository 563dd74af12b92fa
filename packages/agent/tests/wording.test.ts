import { expect, test } from 'vitest'
import { handsBack } from '../src/wording/hand-back.ts'
import { rulesOutWeb } from '../src/wording/web.ts'
import labelled from './data/web-wording.json' with { type: 'json' }

const { rulesOut, allows } = labelled.development

test('a message rules out the web in any letter case, with any apostrophe, wherever it says so', () => {
  const variants = rulesOut.flatMap((message) => [
    message,
    message.toUpperCase(),
    message.replaceAll("'", '’'),
    `${'Here is some background.\n'.repeat(50)}${message}\nThanks!`,
  ])
  expect(variants.filter((message) => !rulesOutWeb(message))).toEqual([])
})

test('each negation goes with each activity', () => {
  const negations = ["Don't", 'Do not', 'Never', 'Please do not', "You shouldn't", 'Try not to']
  const activities = ['search', 'browse', 'look it up', 'look up the date', 'google it', 'google']
  const messages = negations.flatMap((not) =>
    activities.flatMap((act) => ['on the web', 'online', 'on the internet'].map((place) => `${not} ${act} ${place}.`)),
  )
  expect(messages.filter((message) => !rulesOutWeb(message))).toEqual([])
})

test('requests to search, and sentences that only look alike, leave the web on offer', () => {
  expect(allows.filter(rulesOutWeb)).toEqual([])
})

test.each(['"$"', '“$”', "'$'", '‘$’', '`$`', '\n> $\n', '\n```\n$\n```\n'])(
  'text quoted as %j does not count',
  (form) => {
    expect(rulesOutWeb(`Explain this: ${form.replace('$', "don't search the web")}`)).toBe(false)
    expect(rulesOutWeb(`Explain this: ${form.replace('$', 'hello')} and don't search the web`)).toBe(true)
  },
)

test('a megabyte of awkward text is read to its end', () => {
  for (const unit of ['do not use ', "' ", '“', 'no ', ' ', '\n', 'a', 'without to ']) {
    expect(rulesOutWeb(`${unit.repeat(2 ** 20 / unit.length)}.\nStay offline.`)).toBe(true)
  }
})

test.each([
  'Please upload the CSV file so that I can analyse it.',
  'I could not find the report. Could you share the file?',
  'Once you send the log, I’ll take a look.',
  'This will rename 12 files. Shall I proceed?',
  'Do you want me to go ahead?',
  'I can start by reading the config. Let me know if you would like me to begin.',
  'I can draft that for you. Would you like me to?',
  'Which format do you prefer: JSON or YAML?',
  'Would you prefer a summary or the full list?',
  'Should I use tabs or spaces?',
  'There are two databases. Which one should I migrate?\n1. staging\n2. production',
  'Ready to begin when you are. Just say the word.',
])('%j hands the decision back', (answer) => {
  expect(handsBack(answer)).toBe(true)
})

test.each([
  'The file has 42 rows.',
  'The report does not exist, so I used last month’s.',
  'Why does it fail? The token expires after an hour.',
  'I renamed all 12 files. Let me know if you need anything else.',
  'Done: the tests pass. Would you like me to also update the docs?',
  'The bug is a missing await in save(). Would you like me to explain it in detail?',
  'The dialog says "Shall I proceed?" and then waits for a key.',
  'I assumed JSON, as you gave no preference, and wrote out.json.',
  '',
])('%j does not', (answer) => {
  expect(handsBack(answer)).toBe(false)
})
