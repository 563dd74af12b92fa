// Every entry point of the package imports this first. It is copied as it is, and must run on an old Node.

if (Number.parseInt(process.versions.node, 10) < 24) {
  throw new Error(
    `Sluice needs Node 24 or later, and this is ${process.version}. Install a newer Node, or add one to this project with \`npm install node@24\` and start your program through \`npm run\`.`,
  )
}

if (!/\/lib\/preflight\.js(\?|$)/.test(import.meta.url)) {
  throw new Error(
    'Sluice cannot be bundled, because its engines start from its own files. Keep `sluice` external: for esbuild, add --external:sluice.',
  )
}

// Never called. Most bundlers stop here and print the text, which is sooner than the error above.
export const stopBundler = () =>
  import('Sluice cannot be bundled. Keep `sluice` external: for esbuild, add --external:sluice')
