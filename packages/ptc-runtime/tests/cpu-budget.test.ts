import { expect, onTestFinished, test, vi } from 'vitest'
import { CpuBudget } from '../src/pipe/cpu-budget.ts'

function budgetOf(cpuMs) {
  const clocks = { wall: 0, cpu: 0 }
  const now = vi.spyOn(performance, 'now').mockImplementation(() => clocks.wall)
  onTestFinished(() => now.mockRestore())
  const read = vi.fn(() => ({ user: clocks.cpu * 1000, system: 0 }))
  const deadlines = []
  const budget = new CpuBudget(cpuMs, read, (deadline) => deadlines.push(deadline))
  const pass = (wall, cpu = wall) => Object.assign(clocks, { wall: clocks.wall + wall, cpu: clocks.cpu + cpu })
  const step = (wall, { cpu = wall, isNewRun = false } = {}) => {
    const mayRun = budget.startStep(isNewRun)
    pass(wall, cpu)
    budget.endStep()
    return mayRun
  }
  return { step, pass, read, deadlines }
}

test('short steps add up to the limit, and most of them do not read the CPU clock', () => {
  const { step, read } = budgetOf(100)
  let steps = 0
  while (step(0.125)) steps++
  expect(steps).toBe(800)
  expect(read.mock.calls.length).toBeLessThan(110)
})

test('charges neither the wait for a processor nor the time between steps', () => {
  const { step, pass, deadlines } = budgetOf(100)
  step(5000, { cpu: 30 })
  pass(500)
  step(1)
  expect(deadlines).toEqual([100, 0, 600, 0])
})

test('nor do many short waits add up', () => {
  const { step } = budgetOf(100)
  let steps = 0
  while (step(0.5, { cpu: 0.125 })) steps++
  expect(steps).toBe(800)
})

test('gives a new run the whole limit', () => {
  const { step } = budgetOf(100)
  step(100)
  expect([step(0), step(0, { isNewRun: true })]).toEqual([false, true])
})
