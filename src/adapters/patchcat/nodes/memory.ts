import { objectOf } from '../../../core/json.ts';
import { historyAsText, historyField } from '../chat.ts';
import { codeNode } from '../draft.ts';
import { errors } from '../errors.ts';
import { countOf } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at } from '../view.ts';

const code = `const { messages, recentRounds, maxTokens, format } = inputs;
const all = [];
for (const message of messages || []) message.role === 'user' ? all.push([message]) : all.at(-1)?.push(message);
const estimate = (round) => Math.ceil(round.map(({ content }) => content).join('').replace(/[^\\0-~]/g, '....').length / 4);
const rounds = [];
let tokens = 0;
for (const round of all.reverse().slice(0, recentRounds)) {
  if (maxTokens && tokens + estimate(round) > maxTokens) break;
  tokens += estimate(round);
  rounds.unshift(round);
}
const history = rounds.flat();
const truncated = rounds.length < Math.min(all.length, recentRounds);
const session_status = !messages ? 'no_session' : all.length > 0 ? 'active' : 'empty';
return {
  summary: '',
  history: format === 'messages' ? history : ${historyAsText('history')},
  pinned: '',
  meta: { session_status, rounds: rounds.length, tokens, truncated },
};`;

export function convertMemory(step: Step): Converted {
  const { config } = step.node;
  step.note(errors.memory());
  const inputs = {
    messages: step.resolve(`{{global_input.${historyField}}}`),
    recentRounds: objectOf(config.include).recentWindow === false ? 0 : (countOf(config.recentRounds) ?? 5),
    maxTokens: countOf(config.maxTokens) ?? 0,
    format: step.text('format') === 'messages' ? 'messages' : 'text',
  };
  const fields = { summary: at('summary'), history: at('history'), pinned: at('pinned'), meta: at('meta') };
  return { body: codeNode(code, inputs), view: { fields } };
}
