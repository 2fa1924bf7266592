import { defineConfig } from 'vitest/config';
import viteConfig from './vite.config.ts';

const { plugins, assetsInclude } = viteConfig({ command: 'serve', mode: 'node' });

/** These keep the page's state in their modules, or mock a module. All other files share one copy of the source. */
const isolated = [
  'tests/{app,features,storage,workspace}/**/*.test.ts',
  'tests/adapters/models/{endings,rate-limits}.test.ts',
];

export default defineConfig({
  plugins,
  assetsInclude,
  test: {
    // By default one core is left idle.
    maxWorkers: '100%',
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 10_000 } },
    projects: [
      { extends: true, test: { name: 'isolated', include: isolated, pool: 'threads' } },
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['tests/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...isolated],
          isolate: false,
          unstubGlobals: true,
        },
      },
    ],
  },
});
