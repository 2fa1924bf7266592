import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build, normalizePath, type Plugin, type Rolldown } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig, type ViteUserConfig } from 'vitest/config';
import { fileJsonSchema } from './src/adapters/flow-file/json-schema.ts';

const firstScreenBytes = 350_000;
const appPageBytes = 150_000;
const policy = "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; form-action 'none'";
/** Names stay, for stack traces. */
const keepingNames = { compress: false, mangle: false };

/** Left out of development, where React's refresh needs an inline script. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: policy }, injectTo: 'head-prepend' },
  ],
};

/** Fails the build if what a page loads before it is shown, gzipped, passes the limit. */
const budget = (what: string, limit: number, { withStyles = false } = {}): Plugin => ({
  name: 'budget',
  writeBundle(_options, bundle) {
    const files = Object.values(bundle);
    const chunks = files.filter((file) => file.type === 'chunk');
    const loaded = new Set(chunks.filter((chunk) => chunk.isEntry));
    let bytes = 0;
    for (const { code, imports } of loaded) {
      bytes += gzipSync(code).length;
      for (const chunk of chunks) if (imports.includes(chunk.fileName)) loaded.add(chunk);
    }
    for (const file of files)
      if (withStyles && file.type === 'asset' && /\.(css|html)$/.test(file.fileName))
        bytes += gzipSync(file.source).length;
    const summary = `${what} loads ${bytes / 1000} kB of gzipped ${withStyles ? 'files' : 'JavaScript'} (limit ${limit / 1000}).`;
    if (bytes > limit) this.error(`${summary} Load more of it on demand, with import().`);
    this.info(summary);
  },
});

/** The chat bubble for other sites, as one classic script that leaves no global behind. */
const embedScript: Plugin = {
  name: 'embed-script',
  async generateBundle() {
    const { output } = (await build({
      configFile: false,
      logLevel: 'error',
      build: {
        write: false,
        rolldownOptions: {
          input: fileURLToPath(new URL('./src/player/embed.ts', import.meta.url)),
          output: { format: 'iife' },
        },
      },
    })) as Rolldown.RolldownOutput;
    // The site that includes it may be in any encoding.
    const source = output[0].code.replace(
      /[^\0-~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    this.emitFile({ type: 'asset', fileName: 'embed.js', source });
  },
};

/** pdf.js needs these to read Chinese, Japanese and Korean text. */
const characterMaps: Plugin = {
  name: 'character-maps',
  generateBundle() {
    const folder = new URL('node_modules/pdfjs-dist/cmaps/', import.meta.url);
    for (const name of readdirSync(folder)) {
      this.emitFile({ type: 'asset', fileName: `cmaps/${name}`, source: readFileSync(new URL(name, folder)) });
    }
  },
  configureServer({ middlewares }) {
    middlewares.use((request, _response, next) => {
      request.url = request.url?.replace(/^\/cmaps\//, '/node_modules/pdfjs-dist/cmaps/');
      next();
    });
  },
};

/** Bundles a module on its own, for a thread. */
async function bundleThread(entry: string, output: Rolldown.OutputOptions): Promise<Rolldown.RolldownOutput['output']> {
  const result = (await build({
    configFile: false,
    logLevel: 'error',
    // QuickJS's browser loader is the one that touches no files.
    ssr: { noExternal: true, resolve: entry.includes('/adapters/sandbox/') ? { conditions: ['browser'] } : {} },
    build: { ssr: entry, write: false, rolldownOptions: { output } },
  })) as Rolldown.RolldownOutput;
  return result.output;
}

/**
 * `import script from './x.ts?thread'` gives x as one script, which a worker thread can run from source or from dist.
 * With `?thread-files`, a build gives the URL of x's own files instead, so that a large thread loads only what it uses.
 */
const threadScripts: Plugin = {
  name: 'thread-scripts',
  enforce: 'pre',
  async load(id) {
    const [entry = '', query] = id.split('?');
    if (!query?.startsWith('thread')) return null;
    if (query === 'thread' || this.environment.mode !== 'build') {
      const [{ code }] = await bundleThread(entry, { format: 'cjs', codeSplitting: false });
      return `export default ${JSON.stringify(code)}`;
    }
    const names = 'thread-[name]-[hash].js';
    const files = await bundleThread(entry, { entryFileNames: names, chunkFileNames: names, minify: keepingNames });
    for (const file of files)
      if (file.type === 'chunk') this.emitFile({ type: 'prebuilt-chunk', fileName: file.fileName, code: file.code });
    return `export default new URL(/* @vite-ignore */ './${files[0].fileName}', import.meta.url)`;
  },
};

const fileSchema: Plugin = {
  name: 'file-schema',
  generateBundle() {
    this.emitFile({
      type: 'asset',
      fileName: 'tabloom.schema.json',
      source: JSON.stringify(fileJsonSchema(), null, 2),
    });
  },
};

/** The page registers the service worker itself, since the plugin's script would reload every tab on an update. */
const offline = VitePWA({
  injectRegister: false,
  manifest: {
    name: 'Tabloom',
    short_name: 'Tabloom',
    theme_color: '#2b5fd9',
    icons: [192, 512].map((size) => ({ src: `icon-${size}.png`, sizes: `${size}x${size}`, type: 'image/png' })),
  },
  workbox: {
    globPatterns: ['**/*.{html,js,mjs,css,wasm,json,svg,woff2}', 'samples/invoices/*'],
    clientsClaim: true,
    navigateFallback: null,
    // Sample APIs are static files, which a static host serves whatever the query is.
    ignoreURLParametersMatching: [/./],
    runtimeCaching: [{ urlPattern: /\/cmaps\//, handler: 'CacheFirst' }],
  },
});

const page: ViteUserConfig = {
  base: './',
  plugins: [
    react(),
    tailwindcss(),
    contentSecurityPolicy,
    budget('The first screen', firstScreenBytes),
    characterMaps,
    threadScripts,
    fileSchema,
    offline,
  ],
  // React 19 has built in what this package adds to older versions.
  resolve: { alias: { 'react-compiler-runtime': 'react/compiler-runtime' } },
  worker: { format: 'es' },
  build: {
    outDir: process.env.TABLOOM_PAGE_DIR ?? 'dist/page',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      // Without this, importing one name from a feature's index.ts would put all that it exports in the first screen.
      treeshake: { moduleSideEffects: (id) => !/\/src\/features\/.*\.tsx?$/.test(id) },
    },
  },
  test: {
    include: ['tests/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000 } },
  },
};

/** Built on its own, beside the editor: in one build, what the two share would split the editor's first screen. */
const appPage: ViteUserConfig = {
  ...page,
  plugins: [
    react(),
    tailwindcss(),
    contentSecurityPolicy,
    budget('The app page', appPageBytes, { withStyles: true }),
    threadScripts,
    embedScript,
  ],
  build: {
    ...page.build,
    emptyOutDir: false,
    copyPublicDir: false,
    rolldownOptions: { ...page.build?.rolldownOptions, input: 'app.html' },
  },
};

/**
 * One file for those modules that `tabloom run` loads at once and that pass the test. Left alone, they are split into
 * some eighty, and Node spends most of a millisecond on each.
 */
function startUpChunk(name: string, test: (id: string) => boolean): Rolldown.CodeSplittingGroup {
  const loaded = new Set([normalizePath(fileURLToPath(new URL('src/cli/run.ts', import.meta.url)))]);
  return {
    debugName: name,
    name(id, context) {
      if (loaded.size === 1)
        for (const each of loaded)
          for (const imported of context.getModuleInfo(each)?.importedIds ?? []) loaded.add(imported);
      return loaded.has(id) && test(id) ? name : null;
    },
  };
}

/** These listen to the process's streams, so the library must never load them. */
const isOfCommand = (id: string): boolean => /\/src\/cli\/[^/]+$/.test(id);

const libraryAndCommand: ViteUserConfig = {
  plugins: [threadScripts],
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    reportCompressedSize: false,
    rolldownOptions: {
      input: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
      // What the page loads on demand may be in the command's first file.
      checks: { ineffectiveDynamicImport: false },
      output: {
        // Flat, so that every chunk finds the page at ../page/.
        chunkFileNames: '[name]-[hash].js',
        codeSplitting: {
          groups: [startUpChunk('engine', (id) => !isOfCommand(id)), startUpChunk('command', isOfCommand)],
        },
        minify: keepingNames,
        postBanner: ({ fileName }) => (fileName === 'cli.js' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
};

export default defineConfig(({ mode }) => ({
  assetsInclude: ['**/*.wasm'],
  ...(mode === 'node' ? libraryAndCommand : mode === 'app' ? appPage : page),
}));
