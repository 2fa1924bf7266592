import type { Progress } from '../../core/engine/host.ts';

/** The marks between which models write their reasoning, when the server does not take it out. */
const marks = [
  ['<think>', '</think>'],
  ['<thought>', '</thought>'],
  ['<thinking>', '</thinking>'],
  ['<seed:think>', '</seed:think>'],
  ['<|channel>thought', '<channel|>'],
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
] as const;

/**
 * The text and reasoning of one reply. Moves leading `<think>` blocks and their like out of the text, also when the server's
 * prompt template held the opening tag, and joins the deltas between two flushes into as few reports as it can.
 */
export class ReplyText {
  text = '';
  reasoning = '';
  private state: 'start' | 'thinking' | 'after' | 'watching' | 'plain' = 'start';
  /** Possibly part of a tag: held back at the start, after a block and while thinking, already shown while watching. */
  private tail = '';
  private close: string = marks[0][1];
  private queue: Progress[] = [];

  constructor(private readonly report: (progress: Progress) => void) {}

  get started(): boolean {
    return this.state !== 'start' || this.tail !== '';
  }

  addReasoning(delta: string): void {
    this.emit('reasoning', delta);
  }

  addText(delta: string): void {
    if (!delta) return;
    if (this.state === 'plain') this.emit('text', delta);
    else if (this.state === 'watching') this.watch(delta);
    else if (this.state === 'thinking') this.think(this.takeTail() + delta);
    else if (this.state === 'start') this.start(this.takeTail() + delta);
    else this.start((this.takeTail() + delta).trimStart());
  }

  flush(): void {
    for (const progress of this.queue.splice(0)) this.report(progress);
  }

  end(): void {
    if (this.state === 'start' || this.state === 'after') this.emit('text', this.takeTail());
    if (this.state === 'thinking') this.emit('reasoning', this.takeTail());
    this.flush();
  }

  private start(text: string): void {
    const lead = text.trimStart();
    const [open, close] = marks.find(([mark]) => lead.startsWith(mark)) ?? [];
    if (open && close) {
      this.state = 'thinking';
      this.close = close;
      this.think(lead.slice(open.length));
    } else if (marks.some(([mark]) => mark.startsWith(lead))) {
      this.tail = text;
    } else {
      // A closing tag is content in JSON or code, and from a server that has a field for reasoning.
      this.state = this.state === 'after' || this.reasoning || /^[{[`]/.test(lead) ? 'plain' : 'watching';
      this.addText(text);
    }
  }

  private think(text: string): void {
    const { close } = this;
    const end = text.indexOf(close);
    if (end >= 0) {
      this.emit('reasoning', text.slice(0, end));
      this.state = 'after';
      this.addText(text.slice(end + close.length));
      return;
    }
    const last = text.lastIndexOf(close.charAt(0));
    if (last >= 0 && close.startsWith(text.slice(last))) this.tail = text.slice(last);
    this.emit('reasoning', text.slice(0, text.length - this.tail.length));
  }

  private watch(delta: string): void {
    const { close } = this;
    const recent = this.tail + delta;
    const tag = delta.includes('>') ? /[`'"]?<\/?think>/.exec(recent)?.[0] : undefined;
    if (tag === close) {
      const all = this.text + delta;
      const earlier = this.reasoning;
      this.text = this.reasoning = this.tail = '';
      this.queue = [{ type: 'reset' }];
      this.emit('reasoning', earlier);
      this.think(all);
      return;
    }
    if (tag) this.state = 'plain';
    this.tail = recent.slice(-close.length);
    this.emit('text', delta);
  }

  private takeTail(): string {
    const { tail } = this;
    this.tail = '';
    return tail;
  }

  private emit(type: 'text' | 'reasoning', text: string): void {
    if (!text) return;
    this[type] += text;
    const last = this.queue.at(-1);
    if (last?.type === type) last.text += text;
    else this.queue.push({ type, text });
  }
}
