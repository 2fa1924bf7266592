import { use, useEffect, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { FileAccess } from './access.ts';

/*
 * A blob's address has the page's origin, and the user can open it in a tab of its own. So no address is ever made
 * with the type that a file claims, unless that is one of these pictures, none of which can hold a script.
 */
const pictureTypes = ['png', 'jpeg', 'gif', 'webp', 'avif', 'bmp'].map((type) => `image/${type}`);

function addressOf(content: Blob, mediaType?: string): string {
  const type = pictureTypes.find((each) => each === mediaType) ?? 'application/octet-stream';
  return URL.createObjectURL(content.slice(0, content.size, type));
}

export function isSafePicture({ mediaType }: FileValue): boolean {
  return pictureTypes.includes(mediaType);
}

interface PictureProps extends Omit<ComponentProps<'img'>, 'content'> {
  content: Blob;
  mediaType: string;
  alt: string;
}

export function Picture({ content, mediaType, alt, ...rest }: PictureProps): ReactNode {
  const image = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const address = addressOf(content, mediaType);
    if (image.current) image.current.src = address;
    return () => URL.revokeObjectURL(address);
  }, [content, mediaType]);
  return <img ref={image} alt={alt} decoding="async" draggable={false} {...rest} />;
}

export function saveFile({ name }: FileValue, content: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: addressOf(content), download: name });
  link.click();
  // Safari reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A file's bytes while they are `wanted`. Undefined until they are read, and null if they are gone. */
export function useContent(file: FileValue, wanted = true): Blob | null | undefined {
  const { read } = use(FileAccess);
  const [found, setFound] = useState<{ id: string; content: Blob | null }>();
  const isMissing = wanted && found?.id !== file.id;
  useEffect(() => {
    if (!isMissing) return undefined;
    let current = true;
    void read(file)
      .catch(() => undefined)
      .then((content) => current && setFound({ id: file.id, content: content ?? null }));
    return () => void (current = false);
  }, [read, file, isMissing]);
  return found?.id === file.id ? found.content : undefined;
}
