import type { JsonValue } from '@sluice/core'
import type { z } from 'zod'
import type { Awaitable, Contract, Parsed, Tool, ToolContext, ToolDefinition, ToolOutput, Unparsed } from './tool.ts'

/** A tool that keeps the types of its arguments and its result. */
export interface DefinedTool<P extends Contract = Contract, Value = unknown> extends Omit<Tool, 'execute'> {
  readonly parameters: P
  /** For a wrapper, which hands on arguments of no known shape. */
  execute<A>(args: unknown extends A ? A : string extends keyof A ? A : never, context: ToolContext): Awaitable<Value>
  execute(args: Parsed<P> | Unparsed<P>, context: ToolContext): Awaitable<Value>
}

/**
 * Infers the type of `execute`'s arguments from `parameters`, and holds its result to a zod `output.schema`. `Shown` is
 * the result as `render` sees it: a `render` that stands before `execute` would fix `Value` as unknown.
 */
export function defineTool<
  P extends Contract,
  Value,
  O extends Contract = Contract,
  Shown = unknown extends Value ? z.input<O> : Value,
>(definition: Definition<P, Value, O, Shown> & HeldToSchema<P, Value, O>): DefinedTool<P, Value> {
  return definition as DefinedTool<P, Value>
}

/** The context as the gate gives it. One that is made by hand may lack these fields. */
type CallContext = ToolContext & Required<Pick<ToolContext, 'user' | 'idempotencyKey'>>

interface Definition<P extends Contract, Value, O, Shown>
  extends Omit<ToolDefinition<P>, 'output' | 'needsApproval' | 'execute'> {
  output?: ToolOutput<Parsed<P>, Shown, O>
  /** Whether this call needs a person's approval, whatever the policy allows. A string says why. It may be asked twice. */
  needsApproval?(args: Parsed<P>, context: Pick<CallContext, 'agent' | 'session' | 'user'>): Awaitable<boolean | string>
  /** Returns the result, which must be fit for `JSON.stringify`. An error's `code`, `data` and `status` reach the program. */
  execute(args: Parsed<P>, context: CallContext): Awaitable<Value>
}

/** The second part accepts any result. It keeps a literal such as `'paid'` from widening to `string` before the check. */
type HeldToSchema<P, Value, O> = {
  execute(args: Parsed<P>, context: CallContext): NoInfer<Awaitable<Allowed<O, Value>>>
} & { execute: NoInfer<(args: never, context: never) => Awaitable<z.input<O>> | NonNullable<unknown> | null | void> }

type Allowed<O, Value> = z.input<O> | z.output<O> | (Fits<Value, z.input<O>> extends true ? Value : never)

/**
 * Whether the JSON of a `Value` could be a `Declared`. What its type leaves open is left to the gate's own check, as for
 * `unknown`, a `string` in place of an enum, or a value that may be missing. So is all below five levels.
 */
type Fits<Value, Declared, Path extends unknown[] = []> = true extends IsOpen<Value> | Is<Path['length'], 5>
  ? true
  : [Value] extends [void]
    ? Overlaps<null | undefined, Declared>
    : [Value] extends [null]
      ? Overlaps<null, Declared>
      : Is<EachFits<AsJson<NonNullable<Value>>, Declared, [...Path, Value]>, true>

/** For each case of a union: whether it fits some case of `Declared`. */
type EachFits<Value, Declared, Path extends unknown[]> = Value extends Declared
  ? true
  : Is<true, FitsCase<Value, Declared, Path>>

type FitsCase<Value, Declared, Path extends unknown[]> = Declared extends readonly (infer Item)[]
  ? Value extends readonly (infer Given)[]
    ? Fits<Given, Item, Path>
    : false
  : [Value, Declared] extends [object, object]
    ? Is<keyof Misfits<Value, Declared, Path>, never>
    : Overlaps<Value, Declared>

type Misfits<Value, Declared, Path extends unknown[]> = {
  [Key in keyof Declared as Fits<FieldOf<Value, Key>, Declared[Key], Path> extends true ? never : Key]: never
}

type FieldOf<Value, Key> = Key extends keyof Value ? Value[Key] : string extends Key ? Value[keyof Value] : undefined

type AsJson<Value> = Value extends { toJSON(): infer Json }
  ? Json
  : Value extends ReadonlyMap<unknown, infer Item>
    ? Record<string, Item>
    : Value extends ReadonlySet<infer Item>
      ? Item[]
      : Value

/** `never`, `unknown`, `object` and any JSON, but not `{}`, which is also the type of an empty literal. */
type IsOpen<Value> = Is<Value, never> | (string extends Value ? Is<JsonValue, Value> : Is<object, Value>)

type Overlaps<A, B> = [Extract<A, B> | Extract<B, A>] extends [never] ? false : true
type Is<A, B> = [A] extends [B] ? true : false
