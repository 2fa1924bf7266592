import { createCanvas } from '@napi-rs/canvas';

/** Red on the left, blue on the right. */
export function draw(width: number, height: number) {
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  for (const [index, colour] of ['red', 'blue'].entries()) {
    context.fillStyle = colour;
    context.fillRect((index * width) / 2, 0, width / 2, height);
  }
  return canvas;
}

/** Upright it is 1000×3000, with red at the top. */
export function sidewaysPhoto() {
  const jpeg = draw(3000, 1000).toBuffer('image/jpeg');
  // An EXIF block whose only entry says: turn by 90° clockwise.
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}
