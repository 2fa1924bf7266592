import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { warmSandbox } from '../adapters/host/node-host.ts';
import { openStore } from '../adapters/store/open-store.ts';
import { withModel } from '../runtime/recording/file.ts';
import type { HandlerOptions } from '../server/options.ts';
import type { Service } from '../server/service.ts';
import { withApprovalNames } from './approve.ts';
import { commandOptions } from './environment.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, parseLimits, parsePort, type Flags } from './options.ts';
import { print, report } from './terminal.ts';

const defaultPort = 4738;
const loopback = ['127.0.0.1', 'localhost', '::1'];
/** For the last results to reach their clients. */
const lingerMs = 5000;

/** `tabloom serve FILE`. Resolves once a signal has ended it. */
export async function serveFlow(path: string, flags: Flags): Promise<number> {
  const { host = '127.0.0.1' } = flags;
  const port = parsePort(flags.port) ?? defaultPort;
  const token = process.env.TABLOOM_TOKEN?.trim() || undefined;
  if (!token && !loopback.includes(host))
    throw new Error(`--host ${host} would let other machines run this flow on your keys. Set TABLOOM_TOKEN first.`);
  const service = await openService(path, flags, () => ({
    token,
    public: flags.public,
    allowOrigins: flags['allow-origin'],
  }));
  const { listen } = await import('../server/listen.ts');
  const server = await listen(service, port, host, flags['behind-proxy']).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Choose another with --port.`) : error;
  });
  const ending = untilSignal(service);
  const shown = host.includes(':') ? `[${host}]` : host;
  print(`${service.program.main.flow.name} is at http://${shown}:${(server.address() as AddressInfo).port}/`);

  await ending;
  const closed = new Promise((resolve) => server.close(resolve));
  await service.close();
  const closing = setInterval(() => server.closeIdleConnections(), 10);
  await Promise.race([closed, sleep(lingerMs, undefined, { ref: false })]);
  clearInterval(closing);
  server.closeAllConnections();
  return exitCodes.succeeded;
}

/** `tabloom mcp FILE`. Standard output carries the protocol, and nothing else. */
export async function serveMcp(path: string, flags: Flags): Promise<number> {
  // Nobody is there to approve the rest, so they are declined.
  const service = await openService(path, flags, ({ approve = [] }) => ({
    approve: ({ tool }) => approve.includes(tool),
  }));
  const [{ mcpServers }, { serveStdio }] = await Promise.all([
    import('../server/mcp.ts'),
    import('@modelcontextprotocol/server/stdio'),
  ]);
  const connection = serveStdio(mcpServers(service));
  await Promise.race([
    untilSignal(service),
    new Promise((resolve) => process.stdin.once('close', resolve).once('end', resolve)),
  ]);
  await service.close();
  await sleep(10);
  await connection.close();
  return exitCodes.succeeded;
}

async function openService(path: string, passed: Flags, ownFor: (flags: Flags) => HandlerOptions): Promise<Service> {
  const program = await openFlow(path, true);
  const flags = await withApprovalNames(program, passed);
  warmSandbox(program);
  const { Service } = await import('../server/service.ts');
  const service = new Service(withModel(program, flags.model), {
    ...commandOptions(program, flags, true, flags.store === undefined ? undefined : openStore(flags.store)),
    allowPrivate: flags['allow-private'],
    limits: parseLimits(flags.limit),
    otlp: collectorIn(process.env),
    log: report,
    ...ownFor(flags),
  });
  await service.ready();
  if (flags.demo) report('Answered by the scripted demo model.');
  return service;
}

/** Resolves at the first signal, which lets the runs finish. A second stops them. */
function untilSignal(service: Service): Promise<void> {
  return new Promise((resolve) => {
    const onSignal = (): void => {
      if (service.isClosing) return void service.close(true);
      service.isClosing = true;
      report('Finishing the runs under way. Another signal stops them.');
      resolve();
    };
    process.on('SIGTERM', onSignal).on('SIGINT', onSignal);
  });
}

/** From OpenTelemetry's standard variables. */
function collectorIn(env: NodeJS.ProcessEnv): HandlerOptions['otlp'] {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || (base && `${base.replace(/\/$/, '')}/v1/traces`);
  if (!url) return undefined;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url) || env.OTEL_EXPORTER_OTLP_PROTOCOL === 'grpc')
    throw new Error(
      'Traces go as OTLP over HTTP. Set OTEL_EXPORTER_OTLP_ENDPOINT to a URL such as http://localhost:4318.',
    );
  const pairs = (env.OTEL_EXPORTER_OTLP_TRACES_HEADERS || env.OTEL_EXPORTER_OTLP_HEADERS || '').matchAll(
    /([^=,]+)=([^,]*)/g,
  );
  const headers = [...pairs].map(
    ([, name = '', value = '']) => [name.trim(), decodeURIComponent(value.trim())] as const,
  );
  return { url, headers: Object.fromEntries(headers) };
}
