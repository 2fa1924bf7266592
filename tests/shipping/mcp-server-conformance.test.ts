import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/command.ts';
import { chainOf, code, input, output } from '../support/flows.ts';
import { longForm } from '../support/release.ts';
import { startServer } from '../support/served.ts';

// Pinned at 0.1.13, the last version that runs on Node 20.
const suite = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');
const run = promisify(execFile);

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const picture = `new File([Uint8Array.from(atob('${pixel}'), (c) => c.charCodeAt(0))], 'a.png', { type: 'image/png' })`;
const table = `new File(['a,b'], 'a.csv', { type: 'text/csv' })`;

/**
 * Each scenario with the tool that it calls and the script behind that. The others need what a served flow does not
 * offer: resources, prompts, completion, logging, progress, sampling, elicitation, sessions or a hand-written schema.
 */
const scenarios = [
  ['server-initialize'],
  ['ping'],
  ['tools-list'],
  ['dns-rebinding-protection'],
  ['tools-call-simple-text', 'test_simple_text'],
  ['tools-call-error', 'test_error_handling', 'throw new Error("No.")'],
  ['tools-call-image', 'test_image_content', `return ${picture}`],
  ['tools-call-audio', 'test_audio_content', `return new File(['RIFF'], 'a.wav', { type: 'audio/wav' })`],
  ['tools-call-embedded-resource', 'test_embedded_resource', `return ${table}`],
  ['tools-call-mixed-content', 'test_multiple_content_types', `return [${picture}, ${table}]`],
];

describe.runIf(longForm)('a served flow passes the MCP conformance scenario', () => {
  test.for(scenarios)('%s', async ([scenario, name = 'any', script = 'return "Hello"']) => {
    const { url, seen } = await startServer(
      chainOf([input(), code('make', script), output({ made: '{{make}}' })], { name }),
    );
    const args = [suite, 'server', '--url', `${url}mcp`, '--scenario', scenario, '--output-dir', scratch()];
    const { stdout } = await run(process.execPath, args).catch((failed: { stdout: string }) => failed);
    expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    // The suite would take the text of a refusal for a tool's answer.
    if (name !== 'any')
      expect(seen.stderr).toContain(script.startsWith('throw') ? 'status=failed' : 'status=succeeded');
  });
});
