import { useEffect, useRef, useState } from 'react';
import { toFailure, type Failure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';

export interface Request<T> {
  busy?: boolean;
  value?: T;
  error?: string;
  failure?: Failure;
  /** Cancels the request under way, if any. */
  start: (work: (signal: AbortSignal) => Promise<T>) => void;
  clear: () => void;
}

/** The state of a form's latest request, which ends with the form. */
export function useRequest<T>(): Request<T> {
  const [state, setState] = useState<Omit<Request<T>, 'start' | 'clear'>>({});
  const latest = useRef<AbortController>(undefined);
  useEffect(() => () => latest.current?.abort(), []);
  return {
    ...state,
    start(work) {
      latest.current?.abort();
      const { signal } = (latest.current = new AbortController());
      setState({ busy: true });
      work(signal).then(
        (value) => signal.aborted || setState({ value }),
        (error: unknown) => {
          const failure = toFailure(error);
          if (!signal.aborted) setState({ failure, error: describeFailure(failure) });
        },
      );
    },
    clear() {
      latest.current?.abort();
      setState({});
    },
  };
}
