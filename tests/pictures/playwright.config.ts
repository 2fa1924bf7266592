import { defineConfig } from '@playwright/test';
import browserTests from '../e2e/playwright.config.ts';

// One at a time, since a second browser would slow the recordings down.
export default defineConfig({ ...browserTests, projects: undefined, workers: 1 });
