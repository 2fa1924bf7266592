import type * as NodeCanvas from '@napi-rs/canvas';
import { FlowError, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { readHeader } from './picture-header.ts';

/** OpenAI scales to 2048 pixels itself, and Claude refuses more than 2000 once a request has many pictures. */
const longestSide = 2000;
/** Groq takes the least, 4 MB of base64. */
const mostBytes = 2_900_000;
/** A small file can claim a size whose pixels would fill the memory. */
const mostPixels = 250_000_000;

export type Picture = { mediaType: string; bytes: Uint8Array; note?: Failure };

interface Decoded {
  image: ImageBitmap;
  create: (width: number, height: number) => OffscreenCanvas;
}

/** A picture as providers take it: upright, and of a format and a size that they accept. `note` says what changed. */
export async function fitPicture(file: Blob, name: string, takesWebp: boolean): Promise<Picture> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const header = readHeader(bytes);
  if (header) {
    const { mediaType, width, height, isTurned } = header;
    if (width * height > mostPixels) throw new FlowError(errors.hugePicture({ file: name, width, height }));
    const fits = Math.max(width, height) <= longestSide && bytes.length <= mostBytes;
    if (fits && !isTurned && (takesWebp || mediaType !== 'image/webp')) return { mediaType, bytes };
  }
  const { image, create } = await decode(file, name);
  const from = `${image.width}×${image.height}`;
  // JPEG would blur the text of a screenshot, so what was no photo stays lossless if that is small enough.
  let mediaType = header?.mediaType === 'image/jpeg' ? 'image/jpeg' : 'image/png';
  for (let scale = Math.min(1, longestSide / Math.max(image.width, image.height)); ; mediaType = 'image/jpeg') {
    const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
    const canvas = create(scaled(image.width), scaled(image.height));
    const drawn = await draw(image, canvas, mediaType);
    if (drawn.length <= mostBytes) {
      const values = { file: name, from, to: `${canvas.width}×${canvas.height}`, mediaType };
      return { mediaType, bytes: drawn, note: (scale < 1 ? errors.scaled : errors.redrawn)(values) };
    }
    if (mediaType === 'image/jpeg') scale *= 0.8;
  }
}

/** Both decoders turn the picture as its EXIF says. */
async function decode(file: Blob, name: string): Promise<Decoded> {
  const unreadable = (): never => {
    throw new FlowError(errors.badPicture({ file: name }));
  };
  if (typeof createImageBitmap === 'function')
    return {
      image: await createImageBitmap(file).catch(unreadable),
      create: (...size) => new OffscreenCanvas(...size),
    };
  // Through a variable, so that no build tries to bundle a native module.
  const module = '@napi-rs/canvas';
  const { loadImage, createCanvas } = (await import(/* @vite-ignore */ module).catch(() => {
    throw new FlowError(errors.noCanvas({ file: name }));
  })) as typeof NodeCanvas;
  const image = await loadImage(await file.arrayBuffer()).catch(unreadable);
  return { image, create: createCanvas } as unknown as Decoded;
}

async function draw(image: ImageBitmap, canvas: OffscreenCanvas, type: string): Promise<Uint8Array> {
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  // JPEG has no transparency, and would show it as black.
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  // The browser's option is `type`, and the package's is `mime`.
  const options = { type, mime: type, quality: 0.85 };
  return new Uint8Array(await (await canvas.convertToBlob(options)).arrayBuffer());
}
