import { own, type Json, type Path } from '../../core/json.ts';

/** How a PatchCat node's outputs are read from the output of the node that replaces it. */
export type View =
  /** A part of the output. It is `sure` when it is always there; `asText` turns it into text. */
  | { at: Path; sure: boolean; asText?: boolean }
  /** Named parts, laid over the fields of the object at `rest`. */
  | { fields: Record<string, View>; rest?: Path }
  | { value: Json }
  /** JavaScript over `output`. */
  | { script: string };

export const at = (...path: Path): View => ({ at: path, sure: true });
export const maybe = (...path: Path): View => ({ at: path, sure: false });

/** The part of a view at a path; undefined when there is none. */
export function narrow(view: View, path: Path): View | undefined {
  const [key, ...deeper] = path;
  if (key === undefined) return view;
  if ('at' in view) return maybe(...view.at, ...path);
  if (!('fields' in view)) return { script: `(${toScript(view)})${accessors(path)}` };
  const field = own(view.fields, String(key));
  return field ? narrow(field, deeper) : view.rest && maybe(...view.rest, ...path);
}

/** JavaScript that computes a view from `output`. */
export function toScript(view: View): string {
  if ('script' in view) return view.script;
  if ('value' in view) return JSON.stringify(view.value);
  if ('at' in view) {
    const part = `output${accessors(view.at)}`;
    return view.asText ? `typeof ${part} === 'string' ? ${part} : JSON.stringify(${part} ?? undefined) ?? ''` : part;
  }
  const rest = view.rest
    ? [`...(${toScript(at(...view.rest))}?.constructor === Object && ${toScript(at(...view.rest))})`]
    : [];
  const fields = Object.entries(view.fields).map(([name, part]) => `${JSON.stringify(name)}: ${toScript(part)}`);
  return `{ ${[...rest, ...fields].join(', ')} }`;
}

export function accessors(path: Path): string {
  return path.map((key) => (/^[A-Za-z_]\w*$/.test(String(key)) ? `?.${key}` : `?.[${JSON.stringify(key)}]`)).join('');
}
