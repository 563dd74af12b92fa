import { existsSync, readFileSync } from 'node:fs'

// Prints the last line of a CI run, from the test runner's own report. The argument is the exit status of `npm test`.

interface Report {
  numPassedTests: number
  numFailedTests: number
  numPendingTests: number
}

const REPORT = '.reports/tests.json'
const report = existsSync(REPORT) ? (JSON.parse(readFileSync(REPORT, 'utf8')) as Report) : undefined
const { numPassedTests: passed = 0, numFailedTests = 0, numPendingTests: skipped = 0 } = report ?? {}

if (skipped) console.log(`${skipped} tests were skipped, which counts as failing here.`)
// The linter, the type checker or a file that does not load can fail the run with no failed test.
const failed = numFailedTests + skipped || Number(process.argv[2] !== '0')
console.log(`${passed} passed, ${failed} failed`)
process.exitCode = failed ? 1 : 0
