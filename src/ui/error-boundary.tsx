import { Component, type ReactNode } from 'react';
import { toFailure, type Failure } from '../core/failure.ts';
import { describeFailure } from '../i18n/messages.ts';
import { Button } from './controls/button.tsx';
import { t } from './messages.ts';
import { Notice } from './notice.tsx';

interface Props {
  children: ReactNode;
  /** A change of this value clears the error. */
  resetKey?: unknown;
}

interface State {
  failure?: Failure;
  resetKey?: unknown;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { failure: toFailure(error) };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return Object.is(resetKey, state.resetKey) ? null : { resetKey, failure: undefined };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (!failure) return this.props.children;
    // A browser remembers that a script failed, so only a reload asks for it again.
    const notLoaded = failure.message === t('notLoaded');
    const retry = (
      <Button size="sm" onClick={() => (notLoaded ? location.reload() : this.setState({ failure: undefined }))}>
        {t(notLoaded ? 'reload' : 'retry')}
      </Button>
    );
    return (
      <Notice tone="danger" title={t('crashed')} action={retry} className="m-2">
        {describeFailure(failure)}
      </Notice>
    );
  }
}
