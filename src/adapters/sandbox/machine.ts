import loadEmscripten from '@jitl/quickjs-ng-wasmfile-release-sync/emscripten-module';
import { QuickJSFFI } from '@jitl/quickjs-ng-wasmfile-release-sync/ffi';
import type {
  EvalDetectModule,
  EvalFlags,
  HostRefId,
  IntrinsicsFlags,
  JSContextPointer,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  OwnedHeapCharPointer,
  QuickJSEmscriptenModule,
} from 'quickjs-emscripten-core';
import { limits } from '../../core/limits.ts';
import type { Guest } from './guest/prelude.ts';
import type { Engine } from './protocol.ts';

const pageBytes = 65_536;
const initialBytes = 16 * 1024 * 1024;
/** This build's memory is static data, then a C stack of this size, then the heap. Check it after upgrading QuickJS. */
const stackBytes = 5 * 1024 * 1024;
const usableStackBytes = 320 * 1024;
const encoder = new TextEncoder();

const noModules = (): never => 0 as never;

/** The world outside a script. What any function throws unwinds the machine, past any `catch` in the script. */
export interface Outside {
  answer: (operation: string, text: string) => string | number;
  /** Called often while a script computes. */
  check: () => void;
}

class CappedMemory extends WebAssembly.Memory {
  exhausted = false;

  /** Emscripten retries a refused growth with less, so only its last attempt counts. */
  override grow(pages: number): number {
    this.exhausted = true;
    const previous = super.grow(pages);
    this.exhausted = false;
    return previous;
  }
}

/**
 * One QuickJS instance. All of its state is in its memory, so `reset` undoes everything a script did by copying a
 * snapshot back, which costs far less than a new context. That also frees every value, so none is freed by hand.
 */
export class Machine {
  outside?: Outside;
  private readonly ffi: QuickJSFFI;
  private readonly runtime: JSRuntimePointer;
  private readonly context: JSContextPointer;
  private readonly scratch: number;
  private readonly exports: JSValuePointer;
  private readonly snapshot: [offset: number, bytes: Uint8Array][];

  static async create({ compiled, prelude }: Engine): Promise<Machine> {
    // QuickJS's own memory limit miscounts under Emscripten; the maximum here cannot be passed.
    const memory = new CappedMemory({ initial: initialBytes / pageBytes, maximum: limits.codeBytes / pageBytes });
    const wasm = await loadEmscripten({
      wasmMemory: memory,
      instantiateWasm: (imports, done) => {
        const instance = new WebAssembly.Instance(compiled, imports);
        done(instance);
        return instance.exports;
      },
    });
    return new Machine(wasm, memory, prelude);
  }

  private constructor(
    private readonly wasm: QuickJSEmscriptenModule,
    readonly memory: CappedMemory,
    prelude: string,
  ) {
    const ffi = (this.ffi = new QuickJSFFI(wasm));
    const heapStart = (this.scratch = wasm._malloc(16));
    wasm.callbacks = {
      callFunction: (_asyncify, _context, _this, _count, values) => {
        const given = (at: number): JSValuePointer => ffi.QTS_ArgvGetJSValueConstPointer(values, at) as never;
        const reply = this.outside!.answer(this.read(given(0)), this.read(given(1)));
        return typeof reply === 'number' ? ffi.QTS_NewFloat64(this.context, reply) : this.text(reply);
      },
      shouldInterrupt: () => {
        this.outside?.check();
        return 0;
      },
      freeHostRef: () => {},
      loadModuleSource: noModules,
      normalizeModule: noModules,
    };
    this.runtime = ffi.QTS_NewRuntime();
    ffi.QTS_RuntimeSetMaxStackSize(this.runtime, usableStackBytes);
    ffi.QTS_RuntimeEnableInterruptHandler(this.runtime);
    this.context = ffi.QTS_NewContext(this.runtime, 0 as IntrinsicsFlags);
    const host = ffi.QTS_NewFunction(this.context, 'host', 2, false, 1 as HostRefId);
    const prepare = this.evaluate(`((exports) => {'use strict';${prelude}\nreturn exports.prepare})({})`, 'prelude');
    this.exports = this.apply(prepare, [host]);

    // The allocator marks the end of its heap, so nothing after the last non-zero byte is in use.
    const heapEnd = wasm.HEAPU8.subarray(0, heapStart + 1024 * 1024).findLastIndex(Boolean) + 64;
    const heap = heapStart - 1024;
    this.snapshot = [
      [0, wasm.HEAPU8.slice(0, heapStart - stackBytes)],
      [heap, wasm.HEAPU8.slice(heap, heapEnd)],
    ];
  }

  reset(): void {
    for (const [offset, bytes] of this.snapshot) this.wasm.HEAPU8.set(bytes, offset);
  }

  evaluate(source: string, file: string): JSValuePointer {
    const bytes = encoder.encode(source);
    const pointer = this.copyIn(bytes);
    return this.ffi.QTS_Eval(this.context, pointer, bytes.length, file, 0 as EvalDetectModule, 0 as EvalFlags);
  }

  /** What was thrown, if `result` stands for an exception. */
  thrown(result: JSValuePointer): JSValuePointer | undefined {
    return this.ffi.QTS_ResolveException(this.context, result) || undefined;
  }

  /** Calls a function that the prelude returned. */
  call(name: keyof Guest, ...values: JSValuePointer[]): JSValuePointer {
    return this.apply(this.ffi.QTS_GetProp(this.context, this.exports, this.text(name)), values);
  }

  number(value: JSValuePointer): number {
    return this.ffi.QTS_GetFloat64(this.context, value);
  }

  runPromiseJobs(): void {
    while (this.ffi.QTS_IsJobPending(this.runtime)) {
      this.ffi.QTS_ExecutePendingJob(this.runtime, 1000, this.scratch as JSContextPointerPointer);
      this.outside?.check();
    }
  }

  private apply(callee: JSValuePointer, values: JSValuePointer[]): JSValuePointer {
    new Uint32Array(this.memory.buffer, this.scratch).set(values);
    return this.ffi.QTS_Call(this.context, callee, callee, values.length, this.scratch as JSValueConstPointerPointer);
  }

  private copyIn(bytes: Uint8Array): OwnedHeapCharPointer {
    const pointer = this.wasm._malloc(bytes.length + 1);
    if (!pointer) throw new RangeError('out of memory');
    this.wasm.HEAPU8.set(bytes, pointer);
    this.wasm.HEAPU8[pointer + bytes.length] = 0;
    return pointer as OwnedHeapCharPointer;
  }

  text(text: string): JSValuePointer {
    const pointer = this.copyIn(encoder.encode(text));
    const value = this.ffi.QTS_NewString(this.context, pointer);
    this.wasm._free(pointer);
    return value;
  }

  private read(value: JSValuePointer): string {
    const pointer = this.ffi.QTS_GetString(this.context, value);
    const text = this.wasm.UTF8ToString(pointer);
    this.ffi.QTS_FreeCString(this.context, pointer);
    return text;
  }
}
