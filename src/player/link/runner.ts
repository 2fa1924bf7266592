import { createHost } from '../../adapters/host/create-host.ts';
import { assertKnowledgeBundled } from '../../adapters/host/needs.ts';
import { runCode } from '../../adapters/sandbox/browser.ts';
import { answerText } from '../../core/agent/conversation.ts';
import { onDemand } from '../../core/cached.ts';
import { Trace } from '../../core/engine/trace.ts';
import { waitForPerson } from '../../core/engine/waiting.ts';
import { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { mapConnections } from '../../features/settings/index.ts';
import { confirmApp } from '../../features/trust/index.ts';
import { askingNow } from '../../features/waiting/index.ts';
import { kinds } from '../../nodes/kinds.ts';
import { answerSoFar } from '../../runtime/runs/answer-so-far.ts';
import { prepareRun, type RunRequest } from '../../runtime/runs/request.ts';
import { requestAnswers } from '../../runtime/runs/rerun.ts';
import { sourcesOf } from '../../runtime/runs/sources.ts';
import type { AppStore } from '../../storage/apps.ts';
import { createPreference } from '../../storage/preferences.ts';
import { chooseConnection } from '../../workspace/settings/connection.ts';
import { pageNetwork } from '../../workspace/settings/network.ts';
import { cleanRecord } from '../../workspace/settings/stored-secrets.ts';
import type { Backend } from '../backend.ts';
import type { Runner, Work } from './link-backend.ts';

/** How often a growing answer is drawn. */
const drawMs = 30;

/** Runs a link's flow on the visitor's own connections and credentials, once they trust it. */
export function createRunner(original: FlowFile, { id, title }: Backend['app'], store: AppStore): Runner {
  const trusted = createPreference(`trustsApp.${id}`, false);
  const knowledge = onDemand(async () =>
    (await import('../../adapters/knowledge/bundled.ts')).bundledKnowledge(original.knowledge ?? []),
  );
  let mapped: FlowFile | undefined;

  /** An app that can reach nothing runs unasked, and stays untrusted in case the visitor connects a model. */
  async function isAllowed(file: FlowFile): Promise<boolean> {
    const verdict = trusted.getState() || (await confirmApp(file, title));
    if (verdict) trusted.setState(true, true);
    return verdict !== false;
  }

  async function prepare(program: Program, request: RunRequest): Promise<Work | undefined> {
    const { file, main } = program;
    program.assertRunnable();
    assertKnowledgeBundled(program);
    if (!(await isAllowed(file))) return undefined;
    const { ask: askNow } = askingNow(file);
    const host = createHost({
      connection: chooseConnection,
      network: await pageNetwork(),
      files: store.files,
      documents: async () => (await import('../../adapters/documents/browser.ts')).reader,
      code: runCode,
      knowledge: async (asked, context) => (await knowledge())(asked, context),
      state: async (asked) => ({ value: await store.accessState(asked) }),
      ask: (question, context) => (question.now ? askNow : waitForPerson)(question, context),
      approve: waitForPerson,
    });
    // No run here is a second try of another, so there is no repeat to ask about.
    const ask = (): never => {
      throw new Error('An app never sends a change again.');
    };
    const { start } = prepareRun(program, request, { host, ask, clean: cleanRecord, keepWhole: true });

    return async (ids, { onEvent, signal }) => {
      const trace = new Trace();
      let text = '';
      const timer = setInterval(() => {
        const next = answerSoFar(trace, main.flow, kinds);
        if (next !== text) onEvent({ type: 'text', text: (text = next), append: false });
      }, drawMs);
      const ended = await start({ signal, onEvent: (event) => void trace.add(event) }).finally(() =>
        clearInterval(timer),
      );
      const { status, output, error, usage, waiting = [], checkpoint, conversation } = ended;
      const answered = status === 'succeeded' && {
        answer: answerText(output, main.flow, kinds),
        sources: sourcesOf(trace),
      };
      return {
        result: { ...ids, status, output, error, usage, waiting, ...(answered || { draft: text }) },
        turn: conversation?.turns.at(-1),
        kept: checkpoint && { checkpoint, file },
      };
    };
  }

  return {
    async begin(start) {
      mapped ??= await mapConnections(original);
      return mapped && prepare(new Program(mapped, kinds), { way: 'run', start });
    },
    goOn({ checkpoint, file }, answers) {
      const program = new Program(file, kinds);
      return prepare(program, requestAnswers(program, checkpoint, answers));
    },
  };
}
