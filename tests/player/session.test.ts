import 'fake-indexeddb/auto';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { FlowError } from '../../src/core/failure.ts';
import { newId } from '../../src/core/new-id.ts';
import { errors } from '../../src/player/errors.ts';
import { linkBackend, type Work } from '../../src/player/link/link-backend.ts';
import { Session } from '../../src/player/session.ts';
import { AppStore } from '../../src/storage/apps.ts';

// Without locks, no tab seems to hold one, as when the tab that did has been closed.
beforeEach(() => void vi.stubGlobal('navigator', {}));
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

const app = { id: 'app', title: 'App', suggestions: [], chat: true, fields: [] };
const ended = { output: {}, error: null, usage: null, waiting: [] };
const listener = { onEvent() {}, signal: new AbortController().signal };
const backendOf = (store: AppStore, work: Work) =>
  linkBackend(store, async () => ({ begin: async () => work, goOn: async () => work }));

test('a message that is refused goes back into its box, before what was typed since', async () => {
  const run = () => Promise.reject(new FlowError(errors.unreachable()));
  const session = new Session({ app, run } as any);
  session.store.setState({ text: 'First' });
  const sending = session.send('First');
  expect(session.store.getState()).toMatchObject({ text: '', runs: [{ message: 'First' }] });
  session.store.setState({ text: 'Second' });
  await sending;
  expect(session.store.getState()).toMatchObject({ text: 'First\nSecond', runs: [], refusal: errors.unreachable() });
});

test('when a stream breaks, the page asks how the run ended and does not send it again', async () => {
  vi.useFakeTimers();
  const run = vi.fn(async (_sending, { onEvent }) => {
    onEvent({ type: 'start', runId: 'r', conversationId: 'c' });
    onEvent({ type: 'text', text: 'Hal', append: true });
    throw new TypeError('network error');
  });
  const result = vi
    .fn()
    .mockRejectedValueOnce(new FlowError(errors.unreachable()))
    .mockResolvedValue({ ...ended, status: 'succeeded', answer: 'Half and half' });
  const session = new Session({ app, run, result } as any);
  await session.send('Hi');
  await vi.advanceTimersToNextTimerAsync();
  expect(session.store.getState()).toMatchObject({ runs: [{ draft: 'Hal' }], refusal: errors.unreachable() });
  await vi.runAllTimersAsync();
  expect(session.store.getState()).toMatchObject({ runs: [{ answer: 'Half and half' }], refusal: undefined });
  expect([run.mock.calls.length, result.mock.calls.length]).toEqual([1, 2]);
});

test('a link’s run that was cut off after its approval is interrupted, and cannot be approved again', async () => {
  const store = new AppStore(newId());
  const kept = { checkpoint: { id: 'one' }, file: {} as any };
  const waits: Work = async (ids) => ({ result: { ...ids, ...ended, status: 'waiting' }, kept });
  const { runId } = (await backendOf(store, waits).run({ inputs: {}, message: 'Hi' }, listener))!;

  // A tab that is closed never ends its work.
  await new Promise((begun) => {
    void backendOf(store, () => new Promise(() => begun(undefined))).answer(runId, {}, listener);
  });
  const reopened = backendOf(store, waits);
  expect((await reopened.result(runId)).status).toBe('interrupted');
  await expect(reopened.answer(runId, {}, listener)).rejects.toThrow('already answered');
});

test('apps keep their state apart, and deleting a conversation frees only the files that nothing else names', async () => {
  const store = new AppStore(newId());
  const fileOf = (id: string) => ({ type: 'file' as const, name: id, mediaType: 'text/plain', size: 1, id });
  const files = ['only-here', 'in-state'].map(fileOf);
  for (const { id } of files) await store.files.put(id, new Blob(['x']));
  await store.accessState({ scope: 'flow', key: 'kept', value: files[1] });
  const backend = backendOf(store, async (ids) => ({ result: { ...ids, ...ended, status: 'succeeded' } }));
  const { conversationId } = (await backend.run({ inputs: {}, message: '', files }, listener))!;
  expect(await backend.conversations()).toMatchObject([{ title: 'only-here, in-state' }]);

  await backend.forget(conversationId!);
  expect(await backend.conversations()).toEqual([]);
  expect(await store.files.get('only-here')).toBeUndefined();
  expect(await store.files.get('in-state')).toBeDefined();
  expect(await new AppStore(newId()).accessState({ scope: 'flow' })).toEqual({});
});

test('Stop before a run has its id stops it once it has, since leaving the stream would not', async () => {
  let begin = () => {};
  const run = (_sending: unknown, { onEvent, signal }: any) =>
    new Promise((_resolve, reject) => {
      begin = () => onEvent({ type: 'start', runId: 'r', conversationId: 'c' });
      signal.onabort = reject;
    });
  const stop = vi.fn(async () => ({ ...ended, status: 'cancelled' }));
  const session = new Session({ app, run, stop } as any);
  const sending = session.send('Hi');
  await session.stop();
  begin();
  await sending;
  expect([stop.mock.calls, session.store.getState().runs]).toMatchObject([[['r']], [{ status: 'cancelled' }]]);
});

test('the fields outlast a reload, but for files whose bytes are gone and fields that are no longer offered', async () => {
  const kept = new Map<string, string>();
  vi.stubGlobal('sessionStorage', { getItem: kept.get.bind(kept), setItem: kept.set.bind(kept) });
  const files = { get: async (id: string) => (id === 'a' ? new Blob(['x']) : undefined) };
  const open = (...names: string[]) =>
    new Session({ app: { ...app, fields: names.map((name) => ({ name })) }, files } as any);
  const [scan, gone] = ['a', 'b'].map((id) => ({ type: 'file', name: id, mediaType: 'text/plain', size: 1, id }));
  open('lang', 'tier', 'gone', 'scan').store.setState({
    inputs: { lang: 'de', tier: 'gold', gone: gone!, scan: scan! },
  });
  const { store } = open('lang', 'gone', 'scan');
  await expect.poll(() => store.getState().inputs).toEqual({ lang: 'de', scan });
});

test('a link keeps each answered question once, however often it was asked', async () => {
  const store = new AppStore(newId());
  const kept = { checkpoint: { id: 'one' }, file: {} as any };
  const waiting = [{ id: 'q', type: 'question' as const, question: 'Size?', fields: [] }];
  const asks = backendOf(store, async (ids) => ({ result: { ...ids, ...ended, status: 'waiting', waiting }, kept }));
  const ends = backendOf(store, async (ids) => ({ result: { ...ids, ...ended, status: 'succeeded' } }));
  const { runId, conversationId } = (await asks.run({ inputs: {}, message: 'Hi' }, listener))!;
  await asks.answer(runId, { q: { size: 'Huge' } }, listener);
  await ends.answer(runId, { q: { size: 'M' } }, listener);
  expect((await ends.turns(conversationId!))[0]?.exchanges).toEqual([{ question: 'Size?', answer: { size: 'M' } }]);
});
