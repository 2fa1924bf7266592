import { Parser } from 'htmlparser2';

/** An element of HTML or XML. In XML, names are without their prefixes, which each file chooses for itself. */
export type Element = { name: string; attributes: Record<string, string>; children: (Element | string)[] };

/** Deeper elements give their content to their parent, as in a browser, so that reading them cannot overflow the stack. */
const deepest = 256;

export function parseHtml(source: string): Element {
  return parse(source, false);
}

/** The root element, or an empty one for no text. Throws if the text is cut short. */
export function parseXml(source: string): Element {
  const [root] = elementsOf(parse(source, true));
  if (source !== '' && !root) throw new Error('This is not XML.');
  return root ?? { name: '', attributes: {}, children: [] };
}

function parse(source: string, isXml: boolean): Element {
  const root: Element = { name: '', attributes: {}, children: [] };
  const open = [root];
  const parent = (): Element => open[Math.min(open.length - 1, deepest)] ?? root;
  const local = (name: string): string => (isXml ? name.slice(name.indexOf(':') + 1) : name);
  let attributes: Element['attributes'] = {};
  const parser = new Parser(
    {
      onopentagname(name) {
        const element = { name: local(name), attributes: (attributes = {}), children: [] };
        parent().children.push(element);
        open.push(element);
      },
      onattribute(name, value) {
        // A slide has both an `id` and an `r:id`, and only the second leads anywhere.
        if (name.includes(':') || !Object.hasOwn(attributes, name)) attributes[local(name)] = value;
      },
      onclosetag: () => open.pop(),
      ontext: (text) => parent().children.push(text),
    },
    { xmlMode: isXml, recognizeSelfClosing: isXml },
  );
  parser.write(source);
  if (isXml && open.length > 1) throw new Error('The XML is cut short.');
  parser.end();
  return root;
}

export function elementsOf(parent: Element | undefined, name?: string): Element[] {
  return (parent?.children ?? []).filter(
    (each): each is Element => typeof each !== 'string' && (!name || each.name === name),
  );
}

/** The first element down a path of names. */
export function child(parent: Element | undefined, ...path: string[]): Element | undefined {
  let found = parent;
  for (const name of path)
    found = found?.children.find((each): each is Element => typeof each !== 'string' && each.name === name);
  return found;
}

/** The `val` of that element, where Office keeps most settings. */
export function setting(parent: Element | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

/** The elements of a name at any depth, but not those inside each other. */
export function findAll(parent: Element | undefined, name: string): Element[] {
  return elementsOf(parent).flatMap((each) => (each.name === name ? each : findAll(each, name)));
}

export function textOf(node: Element | string | undefined): string {
  return typeof node === 'object' ? node.children.map(textOf).join('') : (node ?? '');
}
