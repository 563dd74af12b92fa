// Which of Sluice's packages do the others lean on most, and how large are they?
const found = await tools.fs.search_files({ path: '.', pattern: '*/src/**/*.ts', excludePatterns: ['**/node_modules'] })
const paths: string[] = found.content.split('\n')
const files = await Promise.all(paths.map(async (path) => ({ path, ...(await tools.fs.read_text_file({ path })) })))

const packages = Map.groupBy(files, ({ path }) => path.match(/([\w-]+).src.(?!.*\bsrc\b)/)?.[1])
const rows = [...packages].map(([name, own]) => ({
  name,
  importedBy: files.filter(({ content }) => content.match(`from '@sluice/${name}['/]`)).length,
  lines: own.reduce((sum, { content }) => sum + content.split('\n').length - 1, 0),
}))

return rows
  .sort((a, b) => b.importedBy - a.importedBy || a.lines - b.lines)
  .slice(0, 3)
  .map(({ name, importedBy, lines }) => `@sluice/${name}: imported by ${importedBy} files, ${lines} lines long`)
