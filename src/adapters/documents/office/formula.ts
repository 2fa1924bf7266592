import { child, elementsOf, setting, textOf, type Element } from '../markup.ts';
import { isOn } from './parts.ts';

const accents: Record<string, string> = {
  '\u0302': 'hat',
  '\u0303': 'tilde',
  '\u0304': 'bar',
  '\u0305': 'bar',
  '\u0307': 'dot',
  '\u0308': 'ddot',
  '\u20d7': 'vec',
};

/** An Office formula as LaTeX between dollar signs. Symbols stay the characters that they are. */
export function formula(math: Element): string {
  const text = latex(math).trim();
  return text && `$${text}$`;
}

function latex(element: Element | undefined): string {
  if (!element || element.name.endsWith('Pr') || element.name === 'del') return '';
  const part = (name: string): string => latex(child(element, name));
  const option = (name: string): string | undefined => setting(element, `${element.name}Pr`, name);
  const script = (mark: string, name: string): string => part(name).replace(/.+/s, (text) => `${mark}{${text}}`);
  const each = (parent: Element, name: string, between: string): string =>
    elementsOf(parent, name).map(latex).join(between);
  switch (element.name) {
    case 't':
      return textOf(element);
    case 'f':
      return option('type') === 'noBar'
        ? `{${part('num')} \\atop ${part('den')}}`
        : `\\frac{${part('num')}}{${part('den')}}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return part('e') + script('_', 'sub') + script('^', 'sup');
    case 'sPre':
      return `{}${script('_', 'sub')}${script('^', 'sup')}${part('e')}`;
    case 'rad': {
      const degree = isOn(child(element, 'radPr', 'degHide')) ? '' : part('deg');
      return `\\sqrt${degree && `[${degree}]`}{${part('e')}}`;
    }
    case 'nary':
      return `${option('chr') ?? '∫'}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'd':
      return [option('begChr') ?? '(', option('endChr') ?? ')']
        .map((mark) => mark.replace(/[{}]/, '\\$&'))
        .join(each(element, 'e', option('sepChr') ?? '|'));
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'limLow':
      return part('e') + script('_', 'lim');
    case 'limUpp':
      return part('e') + script('^', 'lim');
    case 'acc':
      return `\\${accents[option('chr') ?? '\u0302'] ?? `overset{${option('chr')}}`}{${part('e')}}`;
    case 'bar':
      return `\\${option('pos') === 'top' ? 'overline' : 'underline'}{${part('e')}}`;
    case 'eqArr':
      return each(element, 'e', ' \\\\ ');
    case 'm':
      return `\\begin{matrix}${elementsOf(element, 'mr')
        .map((row) => each(row, 'e', ' & '))
        .join(' \\\\ ')}\\end{matrix}`;
    default:
      return elementsOf(element).map(latex).join('');
  }
}
