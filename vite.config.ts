import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  base: './',
  plugins: [react(), tailwindcss()],
  worker: { format: 'es' },
  build: { outDir: 'dist/page' },
  test: { include: ['tests/**/*.test.ts'], exclude: ['**/node_modules/**'], testTimeout: 30_000 },
});
