import type { Progress } from '../../core/engine/host.ts';
import { redactor } from '../http/redact.ts';

type Redact = <T>(value: T) => T;

export type Secrecy = {
  /** For what a server says in an error. */
  inErrors: Redact;
  /** For prompts and answers, where a stand-in key such as "ollama" is an ordinary word. */
  inContent: Redact;
  secrets: string[];
};

const standIn = /^(.{0,7}|lm-?studio|not-needed|anything|placeholder)$/i;

export function secrecyOf(keys: string[]): Secrecy {
  const secrets = keys.filter((key) => !standIn.test(key));
  return { inErrors: redactor(keys), inContent: redactor(secrets), secrets };
}

/** Passes streamed text on without a key, even one that is split between reports. */
export class SecretFilter {
  /** Whether any text has been reported. */
  shown = false;
  private held = '';
  private type: 'text' | 'reasoning' = 'text';
  private readonly secrecy: Secrecy;
  private readonly report: (progress: Progress) => void;

  constructor(secrecy: Secrecy, report: (progress: Progress) => void) {
    this.secrecy = secrecy;
    this.report = report;
  }

  readonly pass = (progress: Progress): void => {
    if (progress.type !== 'text' && progress.type !== 'reasoning') {
      this.held = '';
      this.report(progress);
      return;
    }
    if (progress.type !== this.type) this.flush();
    this.type = progress.type;
    const text = this.secrecy.inContent(this.held + progress.text);
    const safe = Math.min(text.length, ...this.secrecy.secrets.map((secret) => possibleStart(text, secret)));
    this.held = text.slice(safe);
    this.show(text.slice(0, safe));
  };

  flush(): void {
    this.show(this.held);
    this.held = '';
  }

  private show(text: string): void {
    if (!text) return;
    this.shown = true;
    this.report({ type: this.type, text });
  }
}

/** Where the end of the text begins to spell the secret. */
function possibleStart(text: string, secret: string): number {
  let at = Math.max(0, text.length - secret.length);
  while (at < text.length && (text[at] !== secret[0] || !secret.startsWith(text.slice(at)))) at++;
  return at;
}
