import { registerImageDecoders } from 'unpdf';
import { withPdf } from './open.ts';

/** A browser's canvas, or that of `@napi-rs/canvas`, which has the same methods. */
export type CreateCanvas = (width: number, height: number) => OffscreenCanvas;

/** Enough for small print on an A4 page, and no more than models take. */
const longSide = 1568;

/** unpdf's own drawing needs a DOM in a browser, which a worker lacks. */
export function drawPages(file: File, pages: number[], base: string, create: CreateCanvas): Promise<Uint8Array[]> {
  // The filters that pdf.js makes are SVG elements. Like its own factory for Node, this one answers "none" to all.
  class FilterFactory {
    constructor() {
      return new Proxy(this, { get: () => () => 'none' });
    }
  }
  // Scanners use CCITT, JBIG2 and JPEG 2000, whose decoders unpdf leaves out unless asked.
  registerImageDecoders();
  return withPdf(file, base, { FilterFactory }, async (pdf) => {
    Object.assign(pdf.canvasFactory, { _createCanvas: create });
    const images: Uint8Array[] = [];
    for (const number of pages) {
      const page = await pdf.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const viewport = page.getViewport({ scale: longSide / Math.max(width, height) });
      const canvas = create(Math.ceil(viewport.width), Math.ceil(viewport.height));
      await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
      images.push(await toJpeg(canvas));
      page.cleanup();
    }
    return images;
  });
}

async function toJpeg(canvas: OffscreenCanvas): Promise<Uint8Array> {
  // The browser's option is `type`, and the package's is `mime`.
  const options = { type: 'image/jpeg', mime: 'image/jpeg', quality: 0.85 };
  return new Uint8Array(await (await canvas.convertToBlob(options)).arrayBuffer());
}
