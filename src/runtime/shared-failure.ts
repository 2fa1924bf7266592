import { failsEveryRequest } from '../adapters/models/connection.ts';
import type { Failure } from '../core/failure.ts';

const notSetUp = /^(?:host\.noModel|settings\..*|network\.(?:noCredential|noCredentialKey|badRelay))$/;
const serverFault =
  /^(?:mcpClient\.unauthorized|network\.(?:wrongOrigin|refused|unreachable|unknownHost|certificate|offline|cors|noAnswer|mixedContent))$/;

function innermost(failure: Failure): Failure {
  const { cause } = failure.values;
  return typeof cause === 'object' ? innermost(cause) : failure;
}

/** Whether a failure lies in how models and credentials are set up, so that no row can get past it. */
export function failsEveryRow(failure: Failure): boolean {
  return failsEveryRequest(failure) || notSetUp.test(innermost(failure).code);
}

/** The origin of a server that refuses its caller or cannot be reached. That may still be one row's own trouble. */
export function refusingServer(failure: Failure): string | undefined {
  const { code, values } = innermost(failure);
  const address = serverFault.test(code)
    ? values.origin
    : code === 'http-node.status' && (values.status === 401 || values.status === 403) && values.url;
  return typeof address === 'string' ? address.replace(/(?<=\/\/[^/]*)\/.*/s, '') : undefined;
}

/** When one server has refused this many rows in succession, it is expected to refuse the rest. */
const refusalsToStop = 3;

/** Hears how each row ends, and notices a failure that the other rows would share. */
export class FailureWatch {
  shared: Failure | undefined;
  private refusals = { server: '', count: 0 };

  add(error: Failure | null): void {
    const server = (error && refusingServer(error)) ?? '';
    const count = server === this.refusals.server ? this.refusals.count + 1 : 1;
    this.refusals = { server, count };
    if (error && (failsEveryRow(error) || (server && count >= refusalsToStop))) this.shared ??= error;
  }
}
