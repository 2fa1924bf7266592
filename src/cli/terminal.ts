// A reader such as `head` may leave early, which is no fault of the run.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** Text from flows, tools and models must not reach a terminal as control codes. */
function asText(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (code) => (code === '\r' ? '' : '\ufffd'));
}

/** Results, on standard output. */
export function print(text: string, end = '\n'): void {
  showStatus('');
  process.stdout.write(`${process.stdout.isTTY ? asText(text) : text}${end}`);
}

/** Progress and errors, on standard error. */
export function report(text: string): void {
  showStatus('');
  process.stderr.write(`${asText(text)}\n`);
}

let status = '';

/** A line that the next output replaces. A log file gets none. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY && text !== status) process.stderr.write(`\r\x1b[K${(status = text)}`);
}
