// The manual's pages and code blocks, and the project in which its samples are tried.

import { once } from 'node:events'
import { globSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll } from 'vitest'
import { realServer as referenceServer } from '../../../vitest.servers.ts'

export const ROOT = join(import.meta.dirname, '../../..')

const FENCED = /^([ >]*)(`{3,}|~{3,})(.*)\n([^]*?)^\1\2$/gm

/** `prose` is a page without its code blocks. */
export const pages = globSync(['README.md', 'docs/*.md'], { cwd: ROOT })
  .sort()
  .map((page) => {
    const text = readFileSync(join(ROOT, page), 'utf8')
    return { page, text, prose: text.replace(FENCED, '') }
  })

/** A fence such as "ts program file=a.ts" has the tag "ts program". The reader is told to save it as `file`. */
export const blocks = pages.flatMap(({ page, text }) =>
  [...text.matchAll(FENCED)].map(({ 1: indent, 3: info, 4: body, index }) => {
    const [tag, file] = info.split(' file=')
    const code = body.replace(new RegExp(`^${indent}`, 'gm'), '')
    return { page, tag, file, code, place: `${page}:${text.slice(0, index).split('\n').length}` }
  }),
)

export const tagged = (...tags) => blocks.filter(({ tag }) => tags.includes(tag))

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
}

/** The files that a page tells its reader to save. */
export const filesOf = (page) =>
  Object.fromEntries(blocks.filter((block) => block.page === page && block.file).map(({ file, code }) => [file, code]))

/** Returns a function that makes a folder with those files. The folders last until the file's tests are over. */
export function scratchFolders() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-docs-')))
  afterAll(() => rmSync(parent, { recursive: true }))
  return (files = {}) => {
    const folder = mkdtempSync(join(parent, 'project-'))
    writeFiles(folder, files)
    return folder
  }
}

export function realServer(name, ...args) {
  return { ...referenceServer(name, ...args), env: { NODE_COMPILE_CACHE: '${NODE_COMPILE_CACHE}' } }
}

const parameter = (name, place, type = 'string') => ({ name, in: place, required: place === 'path', schema: { type } })

/** The description of the API that the manual calls `git`. */
export const GIT_DESCRIPTION = {
  openapi: '3.1.0',
  info: { title: 'Git', version: '1' },
  paths: {
    '/repos/{owner}/{repo}/issues': {
      get: {
        operationId: 'issueListIssues',
        summary: "List a repository's issues",
        parameters: [
          parameter('owner', 'path'),
          parameter('repo', 'path'),
          parameter('state', 'query'),
          parameter('page', 'query', 'integer'),
        ],
        responses: { 200: { description: 'One page of issues' } },
      },
    },
  },
}

/** Serves two pages of issues, and returns the entry for `apis.git`. The description must be in `git.json`. */
export async function startGitApi() {
  const server = createServer(({ url }, response) => {
    const link = url.includes('page=2') ? {} : { link: '<?page=2>; rel="next"' }
    response.writeHead(200, { 'content-type': 'application/json', ...link }).end('[{ "title": "A typo" }]')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  afterAll(() => void server.close())
  return { spec: './git.json', baseUrl: `http://127.0.0.1:${server.address().port}` }
}
