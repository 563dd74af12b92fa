import { constants } from 'node:os'

// Closes what namespaces leave open. See seccomp(2) for the format, and the kernel's syscall tables for the numbers.

const ARCHITECTURES = {
  x64: { audit: 0xc000003e, socket: 41, socketpair: 53, clone: 56, unshare: 272, keyring: [248, 249, 250] },
  arm64: { audit: 0xc00000b7, socket: 198, socketpair: 199, clone: 220, unshare: 97, keyring: [217, 218, 219] },
}
const [IO_URING_SETUP, CLONE3, FIRST_X32_CALL] = [425, 435, 0x40000000]
const [AF_INET, AF_INET6, AF_NETLINK] = [2, 10, 16]
const [SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 5, 0xf]
const CLONE_NEWUSER = 0x10000000

/** Offsets in `struct seccomp_data`. */
const [CALL, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24]
const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x45, 0x06]

type Instruction = [operation: number, skipIfTrue: number, skipIfFalse: number, operand: number]

const step = (operation: number, operand: number): Instruction => [operation, 0, 0, operand]
const ALLOW = step(RETURN, 0x7fff0000)
const REFUSE = step(RETURN, 0x50000 | constants.errno.EPERM)
/** Callers fall back to an older call, which the filter can inspect. */
const NOT_IMPLEMENTED = step(RETURN, 0x50000 | constants.errno.ENOSYS)

function when(test: number, operand: number, ...body: Instruction[]): Instruction[] {
  return [[test, 0, body.length, operand], ...body]
}

function allowOnly(...values: number[]): Instruction[] {
  return [...values.flatMap((value) => when(IF_EQUAL, value, ALLOW)), REFUSE]
}

/** The compiled filter, if this processor is one whose calls are known. */
export function seccompFilter(): Buffer | undefined {
  if (process.arch !== 'x64' && process.arch !== 'arm64') return undefined
  const { audit, socket, socketpair, clone, unshare, keyring } = ARCHITECTURES[process.arch]
  const loadSocketType = [step(LOAD, SECOND_ARGUMENT), step(AND, SOCK_TYPE_MASK)]
  const noNewUser = [step(LOAD, FIRST_ARGUMENT), ...when(IF_ANY_BIT, CLONE_NEWUSER, REFUSE), ALLOW]
  return encode([
    step(LOAD, ARCHITECTURE),
    [IF_EQUAL, 1, 0, audit],
    NOT_IMPLEMENTED,
    step(LOAD, CALL),
    ...when(IF_AT_LEAST, FIRST_X32_CALL, NOT_IMPLEMENTED),
    // A network namespace holds only these. A Unix socket is reached by its file, even on a read-only mount.
    ...when(IF_EQUAL, socket, step(LOAD, FIRST_ARGUMENT), ...allowOnly(AF_INET, AF_INET6, AF_NETLINK)),
    // One of a pair of datagram sockets can still send to any address.
    ...when(IF_EQUAL, socketpair, ...loadSocketType, ...allowOnly(SOCK_STREAM, SOCK_SEQPACKET)),
    // In a user namespace of its own, a process could shed the mounts that pin protected paths.
    ...[clone, unshare].flatMap((call) => when(IF_EQUAL, call, ...noNewUser)),
    ...[CLONE3, IO_URING_SETUP, ...keyring].flatMap((call) => when(IF_EQUAL, call, NOT_IMPLEMENTED)),
    ALLOW,
  ])
}

function encode(program: Instruction[]): Buffer {
  const bytes = Buffer.alloc(program.length * 8)
  program.forEach(([operation, skipIfTrue, skipIfFalse, operand], index) => {
    bytes.set([operation, 0, skipIfTrue, skipIfFalse], index * 8)
    bytes.writeUInt32LE(operand, index * 8 + 4)
  })
  return bytes
}
