import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import { agent, chainOf, code, codeTool, fileOf, flowOf, input, output, prompt, tool } from '../../support/flows.ts';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { says, startModelServer } from '../../support/model-server.ts';
import { button, fromFlowMenu, openInPage, saved } from '../../support/page.ts';

const canvas = (page: Page) => page.getByRole('application', { name: 'Canvas' });
const card = (page: Page, name: string) => canvas(page).getByRole('group', { name, exact: true });
const title = (page: Page, name: string) => card(page, name).getByText(name, { exact: true }).first();
const chip = (page: Page, name: string) => canvas(page).getByRole('button', { name: new RegExp(`^${name}\\b`) });
const edge = (page: Page, name: string) => canvas(page).getByRole('img', { name: `Edge from ${name}` });
const outlet = (page: Page, name: string) => card(page, name).locator('.react-flow__handle.source');
const entry = (page: Page, name: string) => page.getByRole('navigation').getByRole('button', { name, exact: true });
const place = (locator: Locator) => locator.evaluate(({ style }) => style.transform);
const open = (page: Page, flow: object) => openInPage(page, fileOf(flow));
const run = (page: Page) => page.getByRole('banner').getByRole('button', { name: 'Run', exact: true }).click();

async function centre(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page: Page, from: { x: number; y: number }, to: { x: number; y: number }) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 6 });
  await page.mouse.up();
}

async function pick(page: Page, text: string) {
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

const question = { name: 'q', type: 'text', default: 'Hello' };
const simple = chainOf([
  input(question),
  prompt('first', '{{in.q}}!'),
  prompt('second', '**{{first.text}}**'),
  output({ text: '{{second.text}}' }),
]);

test('the first flow shows its run on the cards, all in view, with no axe violations', async ({ page }) => {
  await page.goto('./');
  await card(page, 'Output').evaluate((output) => {
    const note = () =>
      document.querySelector('.animate-working') &&
      output.querySelector('.markdown')?.setAttribute('data-streamed', '');
    new MutationObserver(note).observe(output, { subtree: true, childList: true, characterData: true });
  });
  await run(page);
  await expect(card(page, 'Agent').locator('.animate-working')).toBeVisible();
  await expect(card(page, 'Output').getByText('3,164.625 CNY')).toHaveJSProperty('tagName', 'STRONG');
  await expect(card(page, 'Agent')).toContainText('Step 3/6');
  await expect(card(page, 'Output')).toContainText('Demo model');
  // The draft's own element carries on as the output's.
  await expect(card(page, 'Output').locator('.markdown')).toHaveAttribute('data-streamed');
  await expect(chip(page, 'get_exchange_rate')).toContainText(/\d ?m?s$/);
  await expect(chip(page, 'calculate').getByRole('img', { name: 'Succeeded' })).toBeVisible();
  // The panels' widths are fractional, so the browser's ratio falls short of 1 by a rounding error.
  await expect(card(page, 'Output')).toBeInViewport({ ratio: 0.9999 });
  for (const colorScheme of ['light', 'dark'] as const) {
    // Without motion, or axe may measure a colour that is still changing.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    expect((await new AxeBuilder({ page }).include('.canvas').include('nav').analyze()).violations).toEqual([]);
  }
});

test('an agent that was stopped ends with an amber badge', async ({ page }) => {
  await page.goto('./');
  await title(page, 'Agent').click();
  await page.getByLabel('Max iterations').fill('2');
  await run(page);
  await expect(card(page, 'Agent').getByRole('img', { name: 'Finished with a warning' })).toBeVisible();
  await expect(card(page, 'Agent').getByText('Step 2/2')).toHaveClass(/warning/);
});

test('a drag moves the docked tools too, and is one undo step', async ({ page }) => {
  await page.goto('./');
  const [before, tool, from] = [
    await place(card(page, 'Agent')),
    await centre(chip(page, 'calculate')),
    await centre(title(page, 'Agent')),
  ];
  await drag(page, from, { x: from.x, y: from.y + 200 });
  expect((await centre(chip(page, 'calculate'))).y).toBeGreaterThan(tool.y + 100);
  await page.keyboard.press('ControlOrMeta+z');
  await expect.poll(() => place(card(page, 'Agent'))).toBe(before);
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled();
});

test('connections: a cycle is refused, a drop on nothing offers nodes, and an edge takes one in', async ({ page }) => {
  await open(page, simple);
  await drag(page, await centre(outlet(page, 'second')), await centre(title(page, 'first')));
  await expect(page.getByRole('alert').filter({ hasText: '"first" already leads to "second"' })).toBeVisible();
  await expect(edge(page, 'second to first')).toHaveCount(0);

  await page.mouse.click(...(Object.values(await centre(edge(page, 'first to second'))) as [number, number]));
  await page.getByRole('button', { name: 'Insert a node' }).click();
  await pick(page, 'code');
  await expect(edge(page, 'Code to second')).toBeAttached();

  const from = await centre(outlet(page, 'Code'));
  await drag(page, from, { x: from.x + 20, y: from.y + 250 });
  await pick(page, 'llm');
  await expect(edge(page, 'Code to LLM')).toBeAttached();

  await outlet(page, 'LLM').click();
  await pick(page, 'prompt');
  await expect(edge(page, 'LLM to Prompt')).toBeAttached();
});

test('an agent with a tool is built and connected without a mouse', async ({ page }) => {
  await open(page, flowOf([]));
  for (const kind of ['chat', 'agent', 'answer']) {
    await page.keyboard.press('n');
    await pick(page, kind);
  }
  await page.keyboard.press('[');
  await page.keyboard.press('t');
  await pick(page, 'think');
  await expect(chip(page, 'think')).toHaveAttribute('aria-pressed', 'true');
  await page.keyboard.press('g');
  await pick(page, 'chat');
  await page.keyboard.press('c');
  await pick(page, 'answer');
  await expect(edge(page, 'Chat trigger to Answer')).toBeAttached();
  await expect(card(page, 'Answer')).toContainText('Agent.response');

  await page.keyboard.press('F2');
  await expect(page.getByRole('textbox', { name: 'Node name' })).toBeFocused();
  await page.keyboard.press('Escape');
  await page.keyboard.press(']');
  await page.keyboard.press('t');
  await pick(page, 'code');
  await page.keyboard.press('e');
  await expect(page.getByRole('textbox', { name: 'Tool description' })).toBeFocused();
  await page.keyboard.type('Repeats');
  for (const leave of ['Tab', 'Escape']) {
    await page.keyboard.press(leave);
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('textbox', { name: 'Message' })).toBeFocused();
  }

  await fromFlowMenu(page, 'New flow');
  await expect(page.getByText('This flow cannot take a message')).toBeVisible();
  await page.keyboard.press('n');
  await pick(page, 'input');
  await page.keyboard.press('ControlOrMeta+Enter');
  await button(page.getByRole('dialog'), 'Run').press('Enter');
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();
});

test('a card that grows with its result covers no other', async ({ page }) => {
  const nodes = [
    { ...input(question), position: { x: 0, y: 0 } },
    { ...output({ text: 'Line\n\n'.repeat(12) }), position: { x: 288, y: 0 } },
    prompt('below', 'x', { position: { x: 288, y: 96 } }),
  ];
  await trustImports(page);
  await open(page, flowOf(nodes, ['in > out', 'in > below']));
  await run(page);
  await expect(card(page, 'out').getByRole('paragraph')).toHaveCount(12);
  const gap = async () => {
    const [upper, lower] = [await card(page, 'out').boundingBox(), await card(page, 'below').boundingBox()];
    return lower!.y - upper!.y - upper!.height;
  };
  await expect.poll(gap).toBeGreaterThan(0);
  await expect(page.getByRole('button', { name: 'Undo' })).toBeDisabled();
});

test('a tool dragged from the palette docks, and copies travel to another tab', async ({ page, context }) => {
  await open(page, flowOf([]));
  await page.getByRole('button', { name: 'Start with a chat agent' }).click();
  await entry(page, 'Subflow').dragTo(title(page, 'Agent'));
  await expect(chip(page, 'SUBFLOW_TOOL')).toBeVisible();
  await title(page, 'Agent').click();
  await title(page, 'Answer').click({ modifiers: ['Shift'] });
  await page.keyboard.press('ControlOrMeta+c');
  await saved(page);

  const other = await context.newPage();
  await open(other, { ...chainOf([agent([], {}, { name: 'Agent' })]), id: 'other', name: 'Other' });
  await other.keyboard.press('ControlOrMeta+v');
  await expect(card(other, 'Agent 2').getByRole('button', { name: /^SUBFLOW_TOOL/ })).toBeVisible();
  await expect(card(other, 'Answer')).toContainText('Agent 2.response');
});

test('a box selection is extracted to a published subflow that gives the same result', async ({ page }) => {
  await trustImports(page);
  await open(page, simple);
  const [from, to] = [await centre(title(page, 'first')), await centre(title(page, 'second'))];
  await page.keyboard.down('Shift');
  await drag(page, { x: from.x, y: from.y - 80 }, to);
  await page.keyboard.up('Shift');
  await title(page, 'first').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Extract to subflow' }).click();
  await page.getByLabel('Name of the subflow').fill('Shout');
  await page.getByRole('button', { name: 'Extract and publish' }).click();
  await expect(edge(page, 'Shout to out')).toBeAttached();
  await expect(card(page, 'second')).toBeHidden();
  await run(page);
  await expect(card(page, 'out').getByText('Hello!')).toHaveJSProperty('tagName', 'STRONG');
});

test('a run shows taken and skipped paths and the progress of a loop', async ({ page }) => {
  const branches = [{ port: 'yes', rules: [{ left: '{{in.q}}', op: 'equals', right: 'hello' }] }];
  const loop = { id: 'each', kind: 'loop', uses: ['body'], inputs: { items: 300 } };
  await open(
    page,
    flowOf(
      [input(question), { id: 'if', kind: 'condition', config: { branches } }, loop, prompt('body'), prompt('no')],
      ['in > if', 'if:yes > each', 'if:else > no'],
    ),
  );
  await run(page);
  await expect(card(page, 'each')).toContainText('300/300');
  await expect(edge(page, 'if to each, taken')).toBeAttached();
  await expect(edge(page, 'if to no, skipped')).toBeAttached();
  await expect(card(page, 'no').getByRole('img', { name: 'Skipped' })).toBeVisible();
  await drag(page, await centre(outlet(page, 'each')), await centre(title(page, 'no')));
  await expect(edge(page, 'each to no')).toHaveAccessibleName('Edge from each to no');
});

test('cards show problems, unknown kinds and idle nodes, and the link to a step that is a tool', async ({ page }) => {
  const nodes = [
    input(),
    prompt('both', 'x', { tool: tool('both_tool') }),
    agent(['bad', 'both']),
    codeTool('bad', '', {}, { tool: tool('bad name', {}) }),
    prompt('stray'),
    { id: 'odd', kind: 'teleport' },
  ];
  await open(page, flowOf(nodes, ['in > both > agent']));
  await expect(chip(page, 'bad name').getByText('bad name')).toHaveClass(/text-danger/);
  await expect(card(page, 'odd')).toContainText('Unknown kind: teleport');
  await expect(card(page, 'stray')).toContainText('Not run');
  await expect(page.locator('.tool-link')).toHaveCount(0);
  await title(page, 'both').click();
  await expect(page.locator('.tool-link')).toHaveCount(1);
});

test('of 2,000 nodes only those near the view are in the page', async ({ page }) => {
  await open(page, chainOf(Array.from({ length: 2000 }, (_, index) => prompt(`n${index}`))));
  await expect(page.locator('.sketch')).toBeAttached();
  await expect(page.locator('[data-node]')).toHaveCount(0);
  await page.keyboard.press('g');
  await pick(page, 'n1234');
  await expect(card(page, 'n1234')).toBeInViewport();
  expect(await page.locator('[data-node]').count()).toBeLessThan(100);
  await page.getByRole('img', { name: 'Minimap' }).click({ position: { x: 40, y: 30 } });
  await expect(card(page, 'n1234')).toBeHidden();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Delete');
  await expect(page.getByRole('button', { name: 'Start with a chat agent' })).toBeVisible();
});

test('a pasted cURL command becomes an HTTP node, and copying it gives no secret away', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page, flowOf([]));
  const command = "curl https://api.example.com/orders -H 'Authorization: Bearer sk-1234567890abcdef'";
  await page.evaluate((text) => navigator.clipboard.writeText(text), command);
  await page.keyboard.press('ControlOrMeta+v');
  await button(page.getByRole('dialog'), 'Import').click();
  await expect(card(page, 'HTTP')).toContainText('https://api.example.com/orders');
  await page.keyboard.press('ControlOrMeta+x');
  await expect(card(page, 'HTTP')).toBeHidden();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(JSON.parse(copied).flows[0].nodes[0].config.credential).toMatchObject({ type: 'bearer' });
  expect(copied).not.toContain('sk-1234567890abcdef');
});

test('a loose card dropped on an edge goes into it, and the end of an edge moves to another card', async ({ page }) => {
  const at = (x: number, y: number) => ({ position: { x, y } });
  const nodes = [
    { ...input(question), ...at(0, 0) },
    prompt('a', '{{in.q}}', at(400, 0)),
    prompt('loose', '', at(0, 300)),
    prompt('b', 'b', at(700, 400)),
  ];
  await open(page, flowOf(nodes, ['in > a']));
  await drag(page, await centre(title(page, 'loose')), await centre(edge(page, 'in to a')));
  await expect(edge(page, 'in to loose')).toBeAttached();
  await expect(card(page, 'a')).toContainText('loose.text');

  await page.mouse.click(...(Object.values(await centre(edge(page, 'loose to a'))) as [number, number]));
  await drag(page, await centre(page.getByTitle('where this edge ends')), await centre(title(page, 'b')));
  await expect(edge(page, 'loose to b')).toBeAttached();
  await expect(edge(page, 'loose to a')).toHaveCount(0);
});

test('a note is written in place and resized, and stays so', async ({ page }) => {
  await open(page, flowOf([{ id: 'note', kind: 'note' }]));
  await page.getByText('Double-click to write').dblclick();
  await expect(page.getByRole('textbox', { name: 'Text of the note' })).toBeFocused();
  await page.keyboard.type('Ask **Ann** first');
  await page.keyboard.press('Escape');
  const grip = await centre(page.getByTitle('Drag to resize'));
  await drag(page, grip, { x: grip.x + 160, y: grip.y });
  await saved(page);
  await page.reload();
  await expect(card(page, 'note').getByText('Ann', { exact: true })).toHaveJSProperty('tagName', 'STRONG');
  await expect(card(page, 'note')).toHaveCSS('width', '384px');
});

test('the context menu runs part of a flow, and cards say what was reused or pinned', async ({ page }) => {
  await trustImports(page);
  const second = code('second', 'return inputs.text', { inputs: { text: '{{first}}' } });
  await open(page, chainOf([code('first', 'return "Hello!"'), second, output({ text: '{{second}}' })]));
  const choose = async (name: string, item: string) => {
    await page.keyboard.press('1');
    await title(page, name).click({ button: 'right' });
    await page.getByRole('menuitem', { name: item }).click();
  };
  const succeeded = (name: string) => card(page, name).getByRole('img', { name: 'Succeeded' });
  await choose('first', 'Run up to here');
  await expect(succeeded('first')).toBeVisible();
  await expect(succeeded('second')).toBeHidden();

  await choose('second', 'Run up to here');
  await expect(succeeded('second')).toBeVisible();
  await expect(card(page, 'first')).toContainText('Reused');
  await expect(succeeded('out')).toBeHidden();

  await choose('first', 'Re-run from here');
  await expect(card(page, 'first')).not.toContainText('Reused');
  await expect(succeeded('second')).toBeVisible();
  await expect(succeeded('out')).toBeHidden();
  await page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(card(page, 'out')).toContainText('Hello!');
  await page.getByRole('button', { name: 'Pin output' }).click();
  await expect(card(page, 'first')).toContainText('Pinned');
});

test('a card that crashes shows its error, and recovers when its node is edited', async ({ page }) => {
  await page.addInitScript(() => {
    // A Code card splits its code into lines.
    String.prototype.split = new Proxy(Reflect.get(String.prototype, 'split'), {
      apply(split, text, parts) {
        if (text === 'boom' && parts[1] === 1) throw new Error('Broken on purpose');
        return Reflect.apply(split, text, parts);
      },
    });
  });
  await open(page, chainOf([prompt('fine'), { id: 'bad', kind: 'code', config: { code: 'boom' } }]));
  await expect(card(page, 'bad').getByRole('alert')).toContainText('Broken on purpose');
  await expect(title(page, 'fine')).toBeVisible();
  await card(page, 'bad').click({ position: { x: 20, y: 4 } });
  await page.getByRole('textbox', { name: 'JavaScript' }).fill('return 1');
  await expect(card(page, 'bad')).toContainText('return 1');
});

test('a streamed token renders nothing of the canvas but the text that it adds to', async ({ page }) => {
  const server = await startModelServer([says('word '.repeat(20_000), { frame: 5, delayMs: 10 })]);
  try {
    await connectModel(page, server);
    await trustImports(page);
    await open(page, chainOf([input(), agent(['t']), codeTool('t', ''), output({ text: '{{agent.response}}' })]));
    await run(page);
    const result = card(page, 'out').getByRole('group', { name: 'Result of out' });
    // Until the card stops growing, React Flow measures it with each new line.
    await expect.poll(() => result.evaluate((box) => box.scrollHeight - box.clientHeight)).toBeGreaterThan(40);
    await expect(card(page, 'agent').locator('.animate-spin')).toBeAttached();
    // React gives an element new props whenever the component that made it renders.
    const findRendered = await page.evaluateHandle(() => {
      const propsOf = (element: Element) =>
        Object.entries(element).find(([key]) => key.startsWith('__reactProps'))?.[1];
      const elements = [
        ...document.querySelectorAll('.canvas :not(.card-result, .card-result *, :has(> .card-result))'),
      ];
      const before = elements.map(propsOf);
      return () =>
        elements.filter((element, index) => propsOf(element) !== before[index]).map((element) => element.outerHTML);
    });
    await expect(result).toContainText(`${await result.textContent()}${' word'.repeat(30)}`);
    expect(await findRendered.evaluate((find) => find())).toEqual([]);
    await page.getByRole('banner').getByRole('button', { name: 'Stop' }).click();
    await expect.poll(() => findRendered.evaluate((find) => find())).not.toEqual([]);
  } finally {
    await server.close();
  }
});

test('a double click selects its card, though the opening inspector moves it', async ({ page }) => {
  await open(page, simple);
  const { x, y } = await centre(title(page, 'second'));
  await page.mouse.click(x, y);
  await expect.poll(async () => (await centre(title(page, 'second'))).x).toBeLessThan(x - 100);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.getByRole('textbox', { name: 'Node name' })).toHaveValue('second');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('zoomed out, a card shows a title that can be read, and keeps its size', async ({ page }) => {
  await open(page, simple);
  const measure = () =>
    title(page, 'first').evaluate((text: HTMLElement) => {
      const frame = text.closest<HTMLElement>('.card')!;
      const zoom = frame.getBoundingClientRect().width / frame.offsetWidth;
      return { height: frame.offsetHeight, zoom, letters: parseFloat(getComputedStyle(text).fontSize) * zoom };
    });
  await page.evaluate(() => document.fonts.ready);
  const { height } = await measure();
  while ((await measure()).zoom > 0.5) await button(page, 'Zoom out').click();
  await expect.poll(async () => (await measure()).letters).toBeGreaterThan(9);
  expect((await measure()).height).toBe(height);
});

test('a card and its edge follow the pointer before the drop, and a drag back leaves it in place', async ({ page }) => {
  await open(page, simple);
  const curve = () => edge(page, 'first').locator('path').first().getAttribute('d');
  const [from, placed, drawn] = [await centre(title(page, 'first')), await place(card(page, 'first')), await curve()];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x, from.y + 4);
  await page.mouse.move(from.x, from.y + 164, { steps: 4 });
  await expect.poll(async () => (await centre(title(page, 'first'))).y).toBeGreaterThan(from.y + 140);
  expect(await curve()).not.toBe(drawn);
  await page.mouse.move(from.x, from.y + 4, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => place(card(page, 'first'))).toBe(placed);
  expect(await curve()).toBe(drawn);
});

test('a card held at the side of the canvas pans it', async ({ page }) => {
  await open(page, simple);
  const viewport = page.locator('.react-flow__viewport');
  const [from, before] = [await centre(title(page, 'first')), await place(viewport)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x, 890, { steps: 12 });
  await expect.poll(() => place(viewport)).not.toBe(before);
});
