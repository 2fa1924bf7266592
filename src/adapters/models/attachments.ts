import { estimateTokens, pictureTokens } from '../../core/agent/history.ts';
import type { Message } from '../../core/agent/message.ts';
import { blobToBase64, toBase64 } from '../../core/base64.ts';
import { cached } from '../../core/cached.ts';
import type { EffectContext, ModelRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { isPicture, type FileValue } from '../../core/files/file.ts';
import { nameFor } from '../../core/files/media-types.ts';
import { filesOf } from '../../core/files/run-files.ts';
import { isObject, type Json } from '../../core/json.ts';
import { documentText, scannedPages, type DocumentReader } from '../documents/document.ts';
import { unreadWarnings } from '../documents/effect.ts';
import { formats } from '../documents/formats.ts';
import { errors } from './errors.ts';
import type { Part } from './history.ts';
import { fitPicture } from './pictures.ts';

/**
 * What an API takes besides text, PNG and JPEG. With `pictures: false` they are named but not prepared. With
 * `earlierPictures: false`, those of earlier turns are left out.
 */
export type Takes = { pdf: boolean; webp: boolean; pictures?: false; earlierPictures?: boolean };

export interface Attachments {
  partsOf: (message: Message) => Part[];
  all: Part[];
  /** An estimate for each file, by id. */
  tokens: Record<string, number>;
  /** A request's body for the trace, with a file's name in the place of its bytes. */
  withoutBytes: (body: Json) => Json;
}

/** Loads the reader of this platform. A caller that attaches no files, such as a connection's test, has none. */
export type Documents = () => Promise<DocumentReader>;

type Shown = { parts: Part[]; tokens: number };
type Showing = { takes: Takes; context: EffectContext; documents: Documents | undefined };

/** Claude's limits for a PDF, which are the tightest: 32 MB a request, and 100 pages. A larger one goes as text. */
const pdfLimits = { bytes: 20_000_000, pages: 100 };
const mostScannedPages = 50;

/** An agent sends its files again in every round. They are prepared once in a run. */
const shownInRun = new WeakMap<object, Map<string, Shown>>();

/** Prepares the files of a request's messages. Of those that a tool returned, only pictures are shown. */
export async function prepareFiles({ messages, tools }: ModelRequest, showing: Showing): Promise<Attachments> {
  const { context, takes } = showing;
  const known = cached(shownInRun, context.files?.run ?? context, () => new Map<string, Shown>());
  const parts = new Map<Message, Part[]>();
  const tokens = new Map<string, number>();
  const latest = messages.findLastIndex(({ role }) => role === 'user');
  for (const [index, message] of messages.entries()) {
    const isEarlier = index < latest;
    const files = (message.role !== 'assistant' && message.files) || [];
    for (const file of files.filter((each) => message.role === 'user' || isPicture(each))) {
      const key = JSON.stringify([file, takes, isEarlier]);
      const shown = known.get(key) ?? (await (isEarlier ? showEarlier : show)(file, showing));
      if (shown) known.set(key, shown);
      else if (tools.length === 0 && !isEarlier)
        throw new FlowError(errors.unreadFile({ file: file.name, type: file.mediaType }));
      else context.report({ type: 'warning', warning: errors.onlyNamed({ file: file.name, type: file.mediaType }) });
      const named = text(`[File ${JSON.stringify(file.name)}. You cannot read it, but can pass it to a tool.]`);
      cached(parts, message, () => []).push(...(shown?.parts ?? [named]));
      tokens.set(file.id, shown?.tokens ?? 0);
    }
  }
  const all = [...parts.values()].flat();
  return {
    all,
    partsOf: (message) => parts.get(message) ?? [],
    tokens: Object.fromEntries(tokens),
    withoutBytes: (body) => withoutBytes(body, all),
  };
}

function text(content: string): Part {
  return { type: 'text', text: content };
}

/** An earlier turn's file cannot be taken back, so one that is damaged or gone must not fail every later turn. */
async function showEarlier(file: FileValue, showing: Showing): Promise<Shown | undefined> {
  try {
    const shown = await show(file, showing);
    if (!shown || showing.takes.earlierPictures !== false) return shown;
    return {
      ...shown,
      parts: shown.parts.map((part) => (part.type === 'image' ? text('[You cannot see it.]') : part)),
    };
  } catch (error) {
    if (!(error instanceof FlowError) || showing.context.signal.aborted) throw error;
    showing.context.report({ type: 'warning', warning: error.failure });
    return { parts: [text(`[File ${JSON.stringify(file.name)}, which could not be read.]`)], tokens: 0 };
  }
}

/** Undefined for a file that is neither a picture, a document nor text. */
async function show(file: FileValue, showing: Showing): Promise<Shown | undefined> {
  const { takes, context, documents } = showing;
  const { name } = file;
  const bytes = await filesOf(context).read(file);
  if (isPicture(file)) {
    const label = text(`[Picture ${JSON.stringify(name)}]`);
    if (takes.pictures === false)
      return { parts: [label, { type: 'image', name, mediaType: file.mediaType, base64: '' }], tokens: pictureTokens };
    const { mediaType, bytes: fitted, note } = await fitPicture(bytes, name, takes.webp);
    if (note) context.report({ type: 'warning', warning: note });
    return { parts: [label, { type: 'image', name, mediaType, base64: toBase64(fitted) }], tokens: pictureTokens };
  }
  const readAs = [name, nameFor(name, file.mediaType)].find((each) =>
    Object.keys(formats).some((ending) => each.toLowerCase().endsWith(ending)),
  );
  if (readAs && documents)
    return showDocument(new File([bytes], readAs, { type: file.mediaType }), name, await documents(), showing);
  const content = await bytes.text();
  return /[\0\ufffd]/.test(content) ? undefined : asText(name, content);
}

function asText(name: string, content: string): Shown {
  const whole = `<file name=${JSON.stringify(name)}>\n${content}\n</file>`;
  return { parts: [text(whole)], tokens: estimateTokens(whole) };
}

async function showDocument(
  file: File,
  name: string,
  reader: DocumentReader,
  { takes, context }: Showing,
): Promise<Shown> {
  const { signal, report } = context;
  const reading = await reader.read(file, { signal }).catch((error: unknown) => {
    // The reader's advice is to choose an encoding, which an attachment has no place for.
    const isEncoded = error instanceof FlowError && error.failure.code === 'documents.encoding';
    throw isEncoded ? new FlowError(errors.notUtf8({ file: name })) : error;
  });
  const scans = scannedPages(reading);
  const written = asText(name, documentText(reading));
  const pages = Math.max(reading.sections.length, ...scans);
  if (takes.pdf && /\.pdf$/i.test(file.name) && file.size <= pdfLimits.bytes && pages <= pdfLimits.pages) {
    const pdf: Part = { type: 'pdf', name: file.name, mediaType: 'application/pdf', base64: await blobToBase64(file) };
    return { parts: [text(`[File ${JSON.stringify(name)}]`), pdf], tokens: written.tokens + pages * pictureTokens };
  }
  if (scans.length > mostScannedPages)
    throw new FlowError(errors.longScan({ file: name, count: scans.length, limit: mostScannedPages }));
  const lost = reading.unread.filter(({ what }) => what === 'picture' || what === 'chart');
  const others = reading.unread.filter((each) => each.what !== 'scan' && !lost.includes(each));
  for (const warning of unreadWarnings(others, name)) report({ type: 'warning', warning });
  if (lost.length > 0) {
    const places = [...new Set(lost.flatMap(({ page }) => page ?? []))].join(', ');
    report({
      type: 'warning',
      warning: places ? errors.textOnlyAt({ file: name, places }) : errors.textOnly({ file: name }),
    });
  }
  const drawn = scans.length > 0 && takes.pictures !== false ? await reader.pageImages(file, scans, signal) : [];
  const images = scans.flatMap((page, index): Part[] => [
    text(`[Page ${page} of ${JSON.stringify(name)}, which is a scan]`),
    { type: 'image', name: `${name}, page ${page}`, mediaType: 'image/jpeg', base64: toBase64(drawn[index] ?? '') },
  ]);
  return { parts: [...written.parts, ...images], tokens: written.tokens + scans.length * pictureTokens };
}

function withoutBytes(value: Json, parts: Part[]): Json {
  if (Array.isArray(value)) return value.map((item) => withoutBytes(item, parts));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutBytes(inner, parts)]));
  if (typeof value !== 'string') return value;
  for (const part of parts)
    if (part.type !== 'text' && value.endsWith(part.base64))
      return `${value.slice(0, -part.base64.length)}[${part.name}]`;
  return value;
}
