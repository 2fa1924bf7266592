import type { DecimalMark } from '../../adapters/table/numbers.ts';
import { numberSpeller, type Respell, type Rows } from '../../adapters/table/spellings.ts';
import { nameKey } from '../../adapters/table/table.ts';
import { cached } from '../../core/cached.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { typeNames } from '../../core/flow/errors.ts';
import {
  excerpt,
  isObject,
  listOf,
  objectOf,
  own,
  toText,
  tryParseJson,
  type Json,
  type JsonObject,
  type Path,
} from '../../core/json.ts';
import { valueOf, type Conduct } from '../tests/checks.ts';
import { errors } from './errors.ts';
import { readCheck, type RowCheck, type Stub } from './format.ts';

// `{{row.COLUMN}}` in checks and stubs. A cell is data: what it holds is never scanned for braces, nor run as code.

const braces = /\{\{\s*(?:"\{\{"|row\.(.+?)|row\[("(?:[^"\\]|\\.)*"|'[^']*')\]|(.*?))\s*\}\}/gs;
const cellInCode = /(["'`]?)(\{\{\s*row[.[].*?\}\})\1/g;

type Piece = string | { column: string };

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: all, 1: plain, 2: quoted, 3: other, index } of text.matchAll(braces)) {
    if (other !== undefined) throw new FlowError(errors.notACell({ text: all, example: '{{row.expected}}' }));
    const column = plain ?? (quoted && toText(tryParseJson(quoted) ?? quoted.slice(1, -1)));
    pieces.push(text.slice(end, index), column === undefined ? '{{' : { column });
    end = index + all.length;
  }
  return [...pieces, text.slice(end)].filter((piece) => piece !== '');
}

/** What the settings that are no text must be. The samples stand in for cells while a check is validated. */
const typedSettings: Record<string, { type: 'number' | 'object' | 'array'; sample: Json }> = {
  'number value': { type: 'number', sample: 1 },
  'number tolerance': { type: 'number', sample: 1 },
  'maxIterations value': { type: 'number', sample: 1 },
  'schema value': { type: 'object', sample: {} },
  'called arguments': { type: 'object', sample: {} },
  'order tools': { type: 'array', sample: ['tool'] },
};

/** Fills checks and stubs with the cells of a table's rows. A row is an object by column. */
export class Cells {
  private readonly parsed = new Map<string, Piece[]>();
  private readonly spellers = new Map<number, Respell>();

  constructor(
    private readonly columns: readonly string[],
    private readonly decimalMark?: DecimalMark,
    /** Its other rows settle a number such as `1.234`. */
    private readonly table: Rows = { rows: [] },
  ) {}

  /** Throws for a check or stub that no row could make valid, such as one that names a missing column. */
  validate(checks: readonly JsonObject[], stubs: readonly Stub[]): void {
    const [fault] = this.faults(checks, stubs);
    if (fault) throw new FlowError(fault.failure);
  }

  /** All that `validate` would throw for, each with its place in the evaluation. */
  faults(checks: readonly JsonObject[], stubs: readonly Stub[]): { at: Path; failure: Failure }[] {
    const faults: { at: Path; failure: Failure }[] = [];
    const attempt = (at: Path, place: (cause: Failure) => Failure, work: () => void): void => {
      try {
        work();
      } catch (error) {
        faults.push({ at, failure: place(toFailure(error)) });
      }
    };
    for (const [index, check] of checks.entries())
      attempt(
        ['checks', index],
        (cause) => errors.inCheck({ number: index + 1, cause }),
        () => readCheck(this.filled(check)),
      );
    for (const [index, { name, result }] of stubs.entries())
      attempt(
        ['stubs', index, 'result'],
        (cause) => errors.inStub({ name, cause }),
        () => this.fill(result),
      );
    for (const [index, { name }] of stubs.entries())
      if (stubs.findIndex((stub) => stub.name === name) < index)
        faults.push({ at: ['stubs', index, 'name'], failure: errors.twoStubs({ name }) });
    return faults;
  }

  /** A check for one row. With what the run did, each cell takes the type of what it is compared with. */
  check(written: JsonObject, row: JsonObject, conduct?: Conduct): RowCheck {
    const filled = this.filled(written, row);
    if (!conduct) return written.type === 'equals' ? (filled as RowCheck) : readCheck(filled);
    const check = filled as RowCheck;
    const { output, toolCalls } = conduct;
    const [only, another] = Object.keys(output);
    if ((check.type === 'equals' || check.type === 'number') && !check.field && another === undefined)
      if (convert(check.value, 'object') === undefined) check.field = only;
    if (check.type === 'equals')
      check.value = this.fill(written.value ?? null, row, check.field ? valueOf(output, check.field) : output);
    if (check.type === 'called') {
      const calls = toolCalls.filter(({ name }) => name === check.tool);
      const like = Object.fromEntries(calls.flatMap((call) => Object.entries(call.arguments)));
      if (written.arguments) check.arguments = objectOf(this.fill(written.arguments, row, like));
      if (written.result !== undefined) check.result = this.fill(written.result, row, calls[0]?.result);
    }
    return check;
  }

  /** A value with its cells filled in. A cell that stands alone takes the type of its counterpart in `like`. */
  fill(value: Json, row?: JsonObject, like?: Json): Json {
    if (Array.isArray(value)) return value.map((item, index) => this.fill(item, row, listOf(like)[index]));
    if (isObject(value)) {
      const parts = Object.entries(value).map(([key, part]) => [key, this.fill(part, row, own(objectOf(like), key))]);
      return Object.fromEntries(parts) as JsonObject;
    }
    if (typeof value !== 'string') return value;
    const column = this.soleColumn(value);
    if (column === undefined) return this.text(value, (name) => toText(row && own(row, name)));
    const cell = (row && own(row, column)) ?? null;
    if (like === undefined) return cell;
    if (like === null) return cell === '' || cell === 'null' ? null : cell;
    if (typeof like === 'string') return typeof cell === 'object' && cell ? cell : toText(cell);
    const type = Array.isArray(like) ? 'array' : (typeof like as 'number' | 'boolean' | 'object');
    return this.converted(cell, column, type) ?? cell;
  }

  private filled(check: JsonObject, row?: JsonObject): JsonObject {
    const settings = Object.entries(check).map(([key, value]) => [
      key,
      key === 'type' ? value : this.setting(`${toText(check.type)} ${key}`, value, row),
    ]);
    return Object.fromEntries(settings) as JsonObject;
  }

  private setting(place: string, value: Json, row?: JsonObject): Json {
    if (typeof value !== 'string' || place === 'equals value' || place === 'called result')
      return this.fill(value, row ?? Object.fromEntries(this.columns.map((column) => [column, column])));
    if (place === 'code value') {
      const read = (_all: string, _quote: string, cell: string): string =>
        `inputs.row[${JSON.stringify(this.soleColumn(cell))}]`;
      return value.replace(cellInCode, read);
    }
    // A blank cell would make a check that nothing can fail, such as that the answer contains no text.
    const needed = (column: string): Json => {
      const cell = row ? (own(row, column) ?? null) : column;
      if (!toText(cell).trim()) throw new FlowError(errors.blankCell({ column }));
      return cell;
    };
    const column = this.soleColumn(value);
    const typed = own(typedSettings, place);
    if (column === undefined || !typed) {
      const isLiteral = place === 'pattern value' && column === undefined;
      const written = (text: string): string => (isLiteral ? text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&') : text);
      return this.text(value, (name) => written(toText(needed(name))));
    }
    if (!row) return typed.sample;
    const cell = needed(column);
    const converted = this.converted(cell, column, typed.type);
    if (converted !== undefined) return converted;
    if (typed.type === 'array')
      return toText(cell)
        .split(/[\s,，、>]+/)
        .filter(Boolean);
    throw new FlowError(errors.cellType({ column, type: typeNames[typed.type](), value: excerpt(cell) }));
  }

  private converted(cell: Json, column: string, type: 'number' | 'boolean' | 'array' | 'object'): Json | undefined {
    if (type === 'boolean' && /^(?:yes|no|1|0|是|否)$/i.test(toText(cell))) return /^[y1是]/i.test(toText(cell));
    if (type !== 'number' || typeof cell !== 'string') return convert(cell, type);
    const index = this.columns.indexOf(column);
    const spell = cached(this.spellers, index, () => numberSpeller(this.table, [index], this.decimalMark));
    return convert(spell(cell, index), type);
  }

  private text(text: string, cellText: (column: string) => string): string {
    return this.pieces(text)
      .map((piece) => (typeof piece === 'string' ? piece : cellText(piece.column)))
      .join('');
  }

  private soleColumn(text: string): string | undefined {
    const [first, second] = this.pieces(text);
    return typeof first === 'object' && second === undefined ? first.column : undefined;
  }

  private pieces(text: string): Piece[] {
    return cached(this.parsed, text, () =>
      piecesOf(text).map((piece) => (typeof piece === 'string' ? piece : { column: this.columnNamed(piece.column) })),
    );
  }

  /** As for a field, another spelling of the name will do, such as `Expected` for `expected`. */
  private columnNamed(column: string): string {
    const { columns } = this;
    const exact = columns.filter((name) => name === column);
    const [found, another] = exact.length > 0 ? exact : columns.filter((name) => nameKey(name) === nameKey(column));
    if (found === undefined) throw new FlowError(errors.noColumn({ column, columns: columns.slice(0, 30).join(', ') }));
    if (another !== undefined) throw new FlowError(errors.twoColumns({ column }));
    return found;
  }
}
