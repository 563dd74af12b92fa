import { describe, expect, test } from 'vitest'
import { run } from './source-guest.ts'

describe('TypeScript runs', () => {
  test.each([
    ['enum A { X, Y = 5, Z }\nreturn [A.Z, A[0]]', [6, 'X']],
    ['export const enum A { X = "x" }\nA.X', 'x'],
    ['enum A { X }\nenum A { Y = 1 }\n[A.X, A.Y]', [0, 1]],
    ['class A { constructor(private a: number, readonly b = 2) {} }\n({ ...new A(1) })', { a: 1, b: 2 }],
    ['class A {}\nclass B extends A { constructor(public a: number) { super() } }\nnew B(1).a', 1],
    ['abstract class A { abstract f(): number; abstract g: 1; h() { return 1 } }\nnew (class extends A {})().h()', 1],
    ['class A { declare a: 1; b?: 2; c!: 3; [k: string]: any; m?(): void; static readonly d = 4 }\nA.d', 4],
    ['declare const tools: any; declare function f(): void; declare global { var a: 1 }\ntools.echo(1)', 1],
    ['function f(a: 1): 1;\nfunction f(a: 2): 2\nfunction f(a: any) { return a }\nf(1)', 1],
    ['function f(this: object, [a]: number[]) { return a }\nf([1])', 1],
    ['const f = (a) => a; return f<number>(1)', 1],
    ['const f = (a) => a; return f<Array<number>> /* c */ (1)', 1],
    ['const f = (a) => a[0]; return f<string>`a`', 'a'],
    ['const a = new Set<string>\na.size', 0],
    ['const a = 1, b = 2; return [a < b && b > (a), (a << b) >> (a)]', [true, 2]],
    ['const a = <number>(<unknown>1); a! satisfies number as 1', 1],
    ['const f = async <T,>(a: T): Promise<\nT\n> => a; f(1)', 1],
    ['const a = { b: null } as any; a?.b?.c ?? 1_000', 1000],
    [
      'import type A from "a"; import { type B } from "b"; import { C } from "c"; export type { D } from "d"\n1 as C',
      1,
    ],
    ['import type A = require("a"); let a: import("b").B; 1', 1],
    ['const a = 1\ninterface A {}\n(() => a)()', 1],
    ['const a = 1\ntype A = 1;\n[a]', [1]],
    ['const a = [2] as number[]\n[1].concat(a)', [1, 2]],
    ['let module\nconst namespace: number = 1\nnamespace', 1],
  ])('%j', async (source, expected) => expect(await run(source)).toEqual(expected))
})

describe('a namespace keeps its values', () => {
  test.each([
    ['namespace A { const b: number = 8 >> 1; export const c = b >= 4; export type T = 1 }\n({ ...A })', { c: true }],
    ['export namespace A { export let n = 0; export function up() { n++ } }\nA.up(); A.n += 2; A.up(); A.n', 4],
    ['namespace A.B.C { export const d = 1; export const e = () => B.C.d }\nA.B.C.e()', 1],
    ['module A { export namespace B { export enum C { D = 2 } } namespace E { 1 } }\n[A.B.C.D, "E" in A]', [2, false]],
    ['namespace A { export const b = 1 }\nnamespace A { export const { c } = { c: A.b } }\n({ ...A })', { b: 1, c: 1 }],
    ['namespace A { export enum E { X } }\nnamespace A { export enum E { Y = 1 } }\n[A.E.X, A.E.Y]', [0, 1]],
    ['class A {}\nnamespace A { export class B { c = 1 } }\nnew A.B().c', 1],
    ['function a() {}\nnamespace a { export const b = async () => 1 }\nreturn a.b()', 1],
    ['namespace A { export interface B {} namespace C { type D = 1 } }\nconst A = 1; A', 1],
    ['declare namespace A { const b: 1 }\ntypeof A', 'undefined'],
    ['namespace A { export const b = 1 }\nimport c = A.b\nc', 1],
  ])('%j', async (source, expected) => expect(await run(source)).toEqual(expected))
})
