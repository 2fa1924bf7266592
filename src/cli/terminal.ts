import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';

let outputFault: NodeJS.ErrnoException | undefined;
process.stdout.on('error', (error) => (outputFault ??= error));
// With nowhere left to complain, the work goes on, and its results and exit code still count.
process.stderr.on('error', () => undefined);

/** Why standard output takes no more, if it does not: its reader has left, or the disk is full. */
export function lostOutput(): NodeJS.ErrnoException | undefined {
  return outputFault ?? process.stdout.errored ?? undefined;
}

/** Resolves once everything printed has been taken, or is lost. */
export function flush(): Promise<void> {
  return new Promise((resolve) => process.stdout.write('', () => resolve()));
}

/** Text from flows, tools and models must not reach a terminal as control codes. */
function asText(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (code) => (code === '\r' ? '' : '\ufffd'));
}

/** Results, on standard output. */
export function print(text: string, end = '\n'): void {
  if (lostOutput()) return;
  clearLine();
  const whole = `${process.stdout.isTTY ? asText(text) : text}${end}`;
  writeOutput(whole);
  drawPrompt();
}

function writeOutput(whole: string): void {
  if (process.stdout instanceof Socket) return void process.stdout.write(whole);
  try {
    // Node's own stream to a file does not notice when only part of a write fits.
    writeFileSync(1, whole);
  } catch (error) {
    outputFault = error as NodeJS.ErrnoException;
  }
}

/** Progress and errors, on standard error. */
export function report(text: string): void {
  clearLine();
  process.stderr.write(`${asText(text)}\n`);
  drawPrompt();
}

let status = '';
let prompt = '';

/** A line that the next output replaces. A log file gets none. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY && !prompt && text !== status) process.stderr.write(`\r\x1b[K${(status = text)}`);
}

/** A line that the user types on. It stays below other output until it is set to nothing. */
export function showPrompt(text: string): void {
  showStatus('');
  prompt = asText(text);
  drawPrompt();
}

function clearLine(): void {
  if (prompt) process.stderr.write('\r\x1b[K');
  else showStatus('');
}

function drawPrompt(): void {
  if (prompt) process.stderr.write(prompt);
}
