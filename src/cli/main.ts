import { version } from '../../package.json';
import { toFailure } from '../core/failure.ts';
import { isFolder } from './files.ts';
import { exitCodes, parseInvocation, usage } from './options.ts';
import { flush, lostOutput, print, report } from './terminal.ts';

/** Each command is loaded only when asked for, which keeps start-up short. */
async function main(): Promise<number> {
  const { command, file, flags } = parseInvocation(process.argv.slice(2));
  switch (command) {
    case 'help':
    case 'version':
      print(command === 'help' ? usage : version);
      return exitCodes.succeeded;
    case 'serve':
      return (await import('./serve-flow.ts')).serveFlow(file, flags);
    case 'mcp':
      return (await import('./serve-flow.ts')).serveMcp(file, flags);
    case 'editor':
      return (await import('./serve.ts')).serve(flags);
    case 'check':
      if (flags.json) return (await import('./check.ts')).checkAsJson(file);
      if (isFolder(file)) return (await import('./check.ts')).checkFolder(file);
      return (await import('./open-flow.ts')).check(file);
    case 'run':
      return (await import('./run.ts')).run(file, flags);
    case 'eval':
      return (await import('./eval.ts')).evaluate(file, flags);
    case 'test':
      return (await import('./test.ts')).test(file, flags);
  }
}

process.exitCode = await main().catch((error: Error) => {
  report(error.message);
  if (toFailure(error).code === 'table.encoding')
    report('Name the encoding with --encoding, such as gb18030 or utf-16le.');
  if (toFailure(error).code === 'table.noColumn' && process.argv.some((word) => word.startsWith('--rows')))
    report('To read a field from a column of another name, pass --column FIELD=NAME.');
  return exitCodes.refused;
});

await flush();
const lost = lostOutput();
// A reader such as `head` may leave early, which is no fault of a run that has ended.
if (lost && (lost.code !== 'EPIPE' || process.exitCode)) {
  report(`Not all of the result could be written to standard output: ${lost.message}`);
  process.exitCode ||= exitCodes.failed;
}
