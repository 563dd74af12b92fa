import { defineConfig } from 'tsdown'

const BUNDLED = ['preact', 'prismjs']

export default defineConfig({
  entry: 'page/main.tsx',
  tsconfig: 'page/tsconfig.json',
  outDir: 'dist/page',
  platform: 'browser',
  target: 'es2024',
  minify: true,
  dts: false,
  deps: { onlyBundle: BUNDLED },
  copy: [
    'page/static/*',
    ...BUNDLED.map((name) => ({ from: `node_modules/${name}/LICENSE`, rename: `${name}.LICENSE` })),
  ],
})
