import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { scratch } from '../support/command.ts';

/** A headless browser shows no pointer, so this dot stands in. It is a popover, to be above dialogs. */
export async function clickVisibly(target: Locator) {
  await target.click({ trial: true });
  await target.evaluate(async (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const dot = document.getElementById('pointer') ?? document.body.appendChild(document.createElement('div'));
    Object.assign(dot, { id: 'pointer', popover: 'manual' });
    dot.style.cssText = `inset: -13px auto auto -13px; width: 26px; height: 26px; margin: 0; pointer-events: none;
      border: 2px solid white; border-radius: 50%; background: #f97316a0; translate: 50vw 50vh`;
    dot.hidePopover();
    dot.showPopover();
    const to = { translate: `${x + width / 2}px ${y + height / 2}px` };
    await dot.animate([to], { duration: 350, easing: 'ease-out', fill: 'forwards' }).finished;
  });
  await target.click();
}

/** Writes what the page shows during `scene` to a GIF that lasts `seconds`, however fast the machine is. */
export async function film(page: Page, path: string, seconds: number, scene: () => Promise<void>) {
  const folder = scratch('frames');
  mkdirSync(folder);
  const times: number[] = [];
  const session = await page.context().newCDPSession(page);
  session.on('Page.screencastFrame', ({ data, sessionId }) => {
    writeFileSync(join(folder, `${times.length}.png`), data, 'base64');
    times.push(performance.now());
    session.send('Page.screencastFrameAck', { sessionId }).catch(() => undefined);
  });
  await session.send('Page.startScreencast', { format: 'png' });
  await scene();
  await session.detach();

  const end = performance.now();
  const scale = seconds / (end - times[0]);
  const frames = times.map(
    (time, index) => `file ${index}.png\nduration ${((times[index + 1] ?? end) - time) * scale}`,
  );
  // ffmpeg ignores the duration of the last entry.
  const list = join(folder, 'frames.txt');
  writeFileSync(list, [...frames, `file ${times.length - 1}.png`].join('\n'));
  const filter = 'fps=10,split[a][b];[a]palettegen[colours];[b][colours]paletteuse=dither=none:diff_mode=rectangle';
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-f', 'concat', '-i', list, '-vf', filter, '-t', `${seconds}`, path]);
}
