/** Firefox and WebKit as Debian builds them, which Playwright cannot drive, behind one small interface. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import { findOnPath } from './browser.ts';
import { scratch } from './command.ts';

export interface Browser {
  /** Loads an address in the tab in front. */
  goto(url: string): Promise<unknown>;
  evaluate(expression: string): Promise<any>;
  clickAt(x: number, y: number): Promise<unknown>;
  type(text: string): Promise<unknown>;
  pressWithControl(key: string): Promise<unknown>;
  /** Brings a tab to the front, and opens it if it is the next in number. */
  showTab(index: number): Promise<unknown>;
  close(): Promise<unknown>;
}

export async function startFirefox(): Promise<Browser> {
  const executablePath = findOnPath('firefox-esr', 'firefox');
  if (!executablePath) throw new Error('Install Firefox.');
  const browser = await launch({ browser: 'firefox', executablePath, defaultViewport: { width: 1440, height: 900 } });
  const tabs = [await browser.newPage()];
  let [page] = tabs;
  return {
    goto: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    clickAt: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    async pressWithControl(key) {
      await page.keyboard.down('Control');
      await page.keyboard.type(key);
      await page.keyboard.up('Control');
    },
    async showTab(index) {
      page = tabs[index] ??= await browser.newPage();
      await page.bringToFront();
    },
    close: () => browser.close(),
  };
}

/** WebKitWebDriver takes port 0 but does not say which port it got. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Speaks W3C WebDriver itself, since the usual clients no longer support Node 20. */
export async function startWebKit(): Promise<Browser> {
  if (!findOnPath('WebKitWebDriver') || !findOnPath('xvfb-run')) throw new Error('Install webkit2gtk-driver and xvfb.');
  const port = await freePort();
  const home = scratch('webkit');
  const driver = spawn('xvfb-run', ['-a', '-s', '-screen 0 1600x1100x24', 'WebKitWebDriver', `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, XDG_DATA_HOME: home, XDG_CACHE_HOME: home, LANG: 'en_US.UTF-8' },
  });
  let base = `http://127.0.0.1:${port}`;
  async function send(path: string, body?: object) {
    const response = await fetch(base + path, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  const close = async () => process.kill(-driver.pid!);
  try {
    await expect(() => send('/status')).toPass({ timeout: 20_000 });
    base += `/session/${(await send('/session', { capabilities: {} })).sessionId}`;
  } catch (error) {
    await close();
    throw error;
  }
  const resize = () => send('/window/rect', { width: 1440, height: 950 });
  const keys = (...actions: object[]) => send('/actions', { actions: [{ type: 'key', id: 'keys', actions }] });
  const stroke = (value: string, ...between: object[]) => [
    { type: 'keyDown', value },
    ...between,
    { type: 'keyUp', value },
  ];
  const tabs = [await send('/window')];
  await resize();
  return {
    goto: (url) => send('/url', { url }),
    evaluate: (expression) => send('/execute/sync', { script: `return ${expression}`, args: [] }),
    clickAt(x, y) {
      const actions = [
        { type: 'pointerMove', x, y },
        ...['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 })),
      ];
      return send('/actions', { actions: [{ type: 'pointer', id: 'mouse', actions }] });
    },
    type: (text) => keys(...text.split('').flatMap((key) => stroke(key))),
    pressWithControl: (key) => keys(...stroke('\uE009', ...stroke(key))),
    async showTab(index) {
      tabs[index] ??= (await send('/window/new', { type: 'window' })).handle;
      await send('/window', { handle: tabs[index] });
      await resize();
    },
    close,
  };
}
