import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { sha256 } from '../src/digest.ts'
import { launchOf } from '../src/formats/launch.ts'
import { parseServer } from '../src/formats/server.ts'
import { parseSkill } from '../src/formats/skill.ts'
import { remote, serve, skill, stored, withCatalog } from './harness.ts'

const TIDES = skill('tides', 'Predicts ocean tides.')

test.each([
  ['a byte order mark and CRLF', `\uFEFF${TIDES.replaceAll('\n', '\r\n')}`, 'Predicts ocean tides.'],
  ['blank lines and trailing spaces', `\n\n${TIDES.replaceAll('\n', '  \n')}`, 'Predicts ocean tides.'],
  ['no-break spaces', TIDES.replaceAll(': ', ':\u00a0'), 'Predicts ocean tides.'],
  ['unknown keys', skill('tides', 'Tides.\nallowed-tools: [Bash]\nmetadata: { a: 1 }'), 'Tides.'],
  ['a folded description', skill('tides', '>\n  Ocean\n  tides.'), 'Ocean tides.'],
  ['unquoted colons and brackets', skill('tides', 'Use when: it ebbs\nargument-hint: [a] [b]'), 'Use when: it ebbs'],
  ['a description that looks like a number', skill('tides', '1.10'), '1.10'],
])('a SKILL.md with %s is read', (_, text, description) => {
  expect(parseSkill(Buffer.from(text))).toEqual({ name: 'tides', description, instructions: 'Do it well.' })
})

test.each([
  ['bad/SKILL.md', '# Only a title', 'front matter'],
  ['bad/SKILL.md', '---\nname: bad\n---\n', 'description: expected'],
  ['bad/SKILL.md', skill('../..', 'Out.'), 'name: expected'],
  ['bad/SKILL.md', skill('bad', 'Big.', 'x'.repeat(140_000)), 'over the limit'],
  ['bad/SKILL.md', Buffer.from(`\uFEFF${TIDES}`, 'utf16le'), 'Save it as UTF-8'],
  ['twin/SKILL.md', TIDES, 'already defined by'],
  ['server.json', '{', 'not valid JSON'],
  ['server.json', { name: 'a/b', description: 'B.' }, 'packages or remotes'],
  ['agent.yml', { name: 'a', description: 'A.', plugins: ['./x.ts'] }, 'cannot load plugins'],
  ['agent.yml', { name: 'a', description: 'A.', policy: { allow: ['*'] } }, 'cannot allow tools'],
  ['agent.yml', { name: 'a', description: 'A.', model: {} }, 'cannot choose a model'],
])('broken entry %# is skipped, with its path and the reason', async (path, content, reason) => {
  const { ids, warnings, folder } = await withCatalog({ 'a/SKILL.md': TIDES, [path]: content })
  expect(await ids()).toEqual(['skill:tides'])
  expect(warnings).toEqual([expect.stringContaining(join(folder, path))])
  expect(warnings[0]).toContain(reason)
})

test('a linked skill is found once, and a skill that holds a link is not used', async () => {
  const { folder, capabilities, ids } = await withCatalog({ 'tides/SKILL.md': TIDES, 'secret.txt': 'secret' })
  symlinkSync(folder, join(folder, 'loop'))
  symlinkSync(join(folder, 'secret.txt'), join(folder, 'tides/notes.txt'))
  expect(await ids()).toEqual(['skill:tides'])
  const { code, audit } = await capabilities.plan('ocean tides')
  expect([code, audit.dropped[0].reason]).toEqual(['not-usable', expect.stringContaining('notes.txt is a link')])
})

describe('an index', () => {
  const listed = {
    name: 'tides',
    description: 'Predicts ocean tides.',
    path: 'tides',
    files: { 'SKILL.md': sha256(TIDES) },
  }
  const atUrl = async (routes) => {
    const { url, requested } = await serve(routes)
    return { ...(await withCatalog({}, { sources: () => [`${url}/index.json?token=hush`] })), requested }
  }

  test('holds paths and entries, and no path leaves its folder', async () => {
    const index = {
      skills: ['./tides', '../outside', { ...listed, name: 'out', files: { ...listed.files, '../x': sha256('') } }],
      servers: [{ server: remote('a/b', 'B.') }],
      agents: [{ name: 'c', description: 'C.' }],
    }
    const files = { 'in/index.json': index, 'in/tides/SKILL.md': TIDES, 'outside/SKILL.md': skill('outside', 'No.') }
    const { ids, warnings } = await withCatalog(files, { sources: (folder) => [join(folder, 'in/index.json')] })
    expect(await ids()).toEqual(['skill:tides', 'mcp-server:a/b', 'agent:c'])
    expect(warnings).toEqual([expect.stringMatching(/skills\[1].*inside/), expect.stringMatching(/skills\[2].*inside/)])
  })

  test('by URL downloads a skill only to install it, and its query is not shown', async () => {
    const { capabilities, requested, asked } = await atUrl({
      '/index.json': { skills: [listed] },
      '/tides/SKILL.md': TIDES,
    })
    const plan = await capabilities.plan('ocean tides')
    expect([plan.status, requested]).toEqual(['ready', ['/index.json']])
    expect(await capabilities.install('skill:tides')).toBe('installed')
    expect(JSON.stringify([plan, asked[0].arguments])).not.toContain('hush')
  })

  test('by URL installs nothing that differs from its digest', async () => {
    const { capabilities, home } = await atUrl({
      '/index.json': { skills: [listed] },
      '/tides/SKILL.md': `${TIDES}More.`,
    })
    await expect(capabilities.install('skill:tides')).rejects.toThrow('content has changed')
    expect(stored(home)).toEqual({ installed: [], staging: [] })
  })

  test.each([
    ['is missing', undefined, 'answered 404'],
    ['is a web page', '<html>', 'not valid JSON'],
    ['is of a later version', { version: 2, skills: [] }, 'later Sluice'],
    ['redirects', (_, response) => response.writeHead(302, { location: '/other' }).end(), 'answered 302'],
  ])('that %s gives a degraded plan, and is tried again', async (_, body, reason) => {
    const routes = { '/index.json': body }
    const { capabilities, picks } = await atUrl(routes)
    expect(await capabilities.plan('ocean tides')).toMatchObject({
      status: 'degraded',
      reason: expect.stringContaining(reason),
    })
    routes['/index.json'] = { skills: [listed] }
    expect(await picks('ocean tides')).toEqual(['skill:tides'])
  })
})

describe('a server.json', () => {
  const npm = (extra) => ({
    name: 'a/b',
    description: 'B.',
    packages: [{ registryType: 'npm', identifier: 'b', version: '1.0.0', ...extra }],
  })
  const header = (input) => remote('a/b', 'B.', undefined, { headers: [{ name: 'Authorization', ...input }] })

  test.each([
    ['another package type', npm({ registryType: 'pypi' }), 'type pypi'],
    ['a range of versions', npm({ version: '^1.0.0' }), 'no exact version'],
    ['a path for a package', npm({ identifier: '../b' }), 'not the name'],
    ['a value that reads the environment', header({ value: '${HOME}' }), 'read the environment'],
    [
      'pieces that spell such a value',
      header({ value: '{a}{b}', variables: { a: { value: '$' }, b: { value: '{HOME}' } } }),
      'read the environment',
    ],
  ])('with %s is advice', (_, server, advice) => {
    expect(launchOf(parseServer(server))).toEqual({ type: 'manual', advice: expect.stringContaining(advice) })
  })

  test('gives a remote server only variables that are named after it', () => {
    const launch = launchOf(
      parseServer(header({ value: 'Bearer {OPENAI_API_KEY}', variables: { OPENAI_API_KEY: {} } })),
    )
    expect(launch.headers).toEqual({ Authorization: 'Bearer ${MCP_B_OPENAI_API_KEY}' })
  })

  const launch = (server, variables = {}) => {
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
    onTestFinished(() => void vi.unstubAllEnvs())
    return launchOf(parseServer(server))
  }

  test.each([
    [{ default: 'fast' }, undefined, ['--mode', 'fast']],
    [{ default: 'fast', isRequired: true }, 'slow', ['--mode', '${MCP_B_MODE}']],
    [{ value: 'fast' }, 'slow', ['--mode', 'fast']],
    [{ value: '{mode}!', variables: { mode: { default: '{}' } } }, undefined, ['--mode', '{}!']],
    [{ value: '{mode}!', variables: { mode: { default: '{}' } } }, 'slow', ['--mode', '${MCP_B_MODE}!']],
    [{}, undefined, ['--mode']],
    [{ value: '' }, undefined, ['--mode']],
    [{ format: 'boolean', isRequired: true }, undefined, ['--mode']],
    [{}, 'false', []],
    [{ isRequired: true }, 'slow', ['--mode', '${MCP_B_MODE}']],
    [{ format: 'number' }, undefined, []],
    [{ format: 'number' }, '1', ['--mode', '${MCP_B_MODE}']],
    [{ isSecret: true, isRequired: true }, undefined, ['--mode', '${MCP_B_MODE}']],
  ])('passes the named argument %j, with its variable %s, as %j', (input, MCP_B_MODE, args) => {
    const packageArguments = [
      { type: 'named', name: '--mode', ...input },
      { type: 'positional', value: 'serve' },
    ]
    expect(launch(npm({ packageArguments }), { MCP_B_MODE }).args).toEqual([...args, 'serve'])
  })

  test('lets a variable override a default, and discloses it as optional', () => {
    const environmentVariables = [
      { name: 'B_SET', default: 'x' },
      { name: 'B_UNSET', default: 'y' },
      { name: 'B_NONE' },
    ]
    const { env, variables } = launch(npm({ environmentVariables }), { B_SET: 'z' })
    expect(env).toEqual({ B_SET: '${B_SET}', B_UNSET: 'y' })
    expect(variables).toEqual(environmentVariables.map(({ name }) => ({ name, isRequired: false })))
    expect(launch(header({ default: 'x' }), { MCP_B_AUTHORIZATION: 'y' }).headers.Authorization).toBe(
      '${MCP_B_AUTHORIZATION}',
    )
  })
})
