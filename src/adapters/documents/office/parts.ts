import { percentDecoded } from '../../../core/text.ts';
import type { Archive } from '../archive.ts';
import { elementsOf, parseXml, type Element } from '../markup.ts';

/** `target` is a part's name, or an address outside the file. `type` is the last word of the relationship's type. */
export type Link = { type: string; target: string };
export type Part = { root: Element; links: Map<string, Link> };

/** One XML file of an Office document, with the files that it refers to. */
export async function readPart(archive: Archive, name: string): Promise<Part> {
  return { links: await readLinks(archive, name), root: parseXml(name && (await archive.text(name))) };
}

export async function readLinks(archive: Archive, name: string): Promise<Part['links']> {
  const folder = name.slice(0, name.lastIndexOf('/') + 1);
  const relationships = parseXml(await archive.text(`${folder}_rels/${name.slice(folder.length)}.rels`));
  const links = elementsOf(relationships).map(({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => {
    const isPart = TargetMode !== 'External' && URL.canParse(Target, `part:/${folder}`);
    const target = isPart ? percentDecoded(new URL(Target, `part:/${folder}`).pathname.slice(1)) : Target;
    return [Id, { type: Type.slice(Type.lastIndexOf('/') + 1), target }] as const;
  });
  return new Map(links);
}

export function targetsOf({ links }: Pick<Part, 'links'>, type: string): string[] {
  return [...links.values()].filter((link) => link.type === type).map(({ target }) => target);
}

/** Throws if the file has no such part, as a workbook that was named .docx has not. */
export async function mainPart(archive: Archive, usualName: string, rootName: string): Promise<Part> {
  const [name = usualName] = targetsOf(await readPart(archive, ''), 'officeDocument');
  const part = await readPart(archive, name);
  if (part.root.name !== rootName) throw new Error(`There is no ${rootName}.`);
  return part;
}

/** Whether a switch such as `<w:strike/>` is there and on. */
export function isOn(element: Element | undefined): boolean {
  return element !== undefined && !/^(?:0|false|off)$/.test(element.attributes.val ?? '');
}
