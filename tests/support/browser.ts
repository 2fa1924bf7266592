import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

/** Keeps the browser from calling its maker's servers during tests. */
export const chromeArgs = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function findOnPath(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(existsSync);
}

function findChrome(): string | undefined {
  return process.env.CHROME_PATH || findOnPath(...names) || [chromium.executablePath()].find(existsSync);
}

/** The path of Chrome or Chromium, which is installed first if there is none. */
export function chromePath(): string {
  const found = findChrome();
  if (found) return found;
  const command =
    process.getuid?.() === 0 && findOnPath('apt-get')
      ? 'apt-get update && apt-get install -y --no-install-recommends chromium chromium-headless-shell'
      : 'npx playwright install --no-shell chromium';
  console.error(`No Chrome or Chromium in CHROME_PATH or PATH. Installing one with: ${command}`);
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  const installed = findChrome();
  if (!installed) throw new Error('Chromium is still missing. Install Chrome and set CHROME_PATH to it.');
  return installed;
}

/** Chrome's headless shell has no windows or toolbars, so it opens a page in under half the time. Else Chrome itself. */
export function headlessPath(): string {
  const chrome = chromePath();
  return process.env.CHROME_PATH || findOnPath('chromium-headless-shell', 'chrome-headless-shell') || chrome;
}
