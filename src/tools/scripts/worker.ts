/** The thread of one script. QuickJS has no way out but the functions that are given to it here. */

import { once } from 'node:events';
import { type MessagePort, parentPort } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import type { ScriptEnd, ScriptFailure, ScriptStart, StepReply, StepRequest } from './messages.ts';
import { SCRIPT_LIMITS } from './messages.ts';
import { PRELUDE } from './prelude.ts';

declare const WebAssembly: { Memory: new (limits: { initial: number; maximum: number }) => never };

const PAGES_PER_MB = 16;
/** What the engine itself starts with. */
const OWN_MB = 16;
const STACK_BYTES = 400_000;
const MAX_LOG_LINES = 200;
const MAX_LOG_LINE_CHARS = 100_000;

const port = parentPort as MessagePort;
// QuickJS's own limit can't count what it has allocated in WebAssembly, so the memory itself is bounded.
const wasmMemory = new WebAssembly.Memory({
  initial: OWN_MB * PAGES_PER_MB,
  maximum: (SCRIPT_LIMITS.memoryMb + OWN_MB / 2) * PAGES_PER_MB,
});
const engine = await newQuickJSWASMModuleFromVariant(
  newVariant(variant as unknown as QuickJSSyncVariant, { wasmMemory }),
);
const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES });
const vm = runtime.newContext();
const replies: StepReply[] = [];
const progress = { logged: [] as string[], read: [] as number[] };
let computingLeftMs = SCRIPT_LIMITS.computingMs;
let resumedAt = 0;

const hasComputedEnough = () => performance.now() - resumedAt > computingLeftMs;
const takeProgress = () => ({ logged: progress.logged.splice(0), read: progress.read.splice(0) });
const receive = async <Message>() => (await once(port, 'message'))[0] as Message;

function hostFunctions(): QuickJSHandle {
  const host = vm.newObject();
  const log = vm.newFunction('log', (text) => {
    if (progress.logged.push(vm.getString(text).slice(0, MAX_LOG_LINE_CHARS)) > MAX_LOG_LINES) progress.logged.shift();
  });
  const read = vm.newFunction('read', (number, part) => {
    const step = vm.getNumber(number);
    const value = replies[step - 1]?.[vm.getString(part) as 'text' | 'dataJson'];
    progress.read.push(step);
    return value === undefined ? vm.undefined : vm.newString(value);
  });
  vm.setProp(host, 'log', log);
  vm.setProp(host, 'read', read);
  return host;
}

async function run({ source, argsJson, tools }: ScriptStart): Promise<Pick<ScriptEnd, 'json' | 'failure'>> {
  const evaluate = (code: string, name = 'prelude.js') => vm.unwrapResult(vm.evalCode(code, name));
  const parsed = (json: string) => evaluate(`JSON.parse(${JSON.stringify(json)})`);
  resumedAt = performance.now();
  runtime.setInterruptHandler(hasComputedEnough);
  const script = evaluate(`(async (browser, args, console) => {{${source}\n}})`, 'script.js');
  const driver = vm.unwrapResult(
    vm.callFunction(
      evaluate(PRELUDE),
      vm.undefined,
      hostFunctions(),
      parsed(JSON.stringify(tools)),
      parsed(argsJson),
      script,
    ),
  );
  for (;;) {
    vm.unwrapResult(runtime.executePendingJobs());
    const next = JSON.parse(vm.unwrapResult(vm.callMethod(driver, 'next')).consume(vm.getString));
    if (!next.tool || hasComputedEnough()) return next;
    computingLeftMs -= performance.now() - resumedAt;
    port.postMessage({ type: 'step', ...next, ...takeProgress() } satisfies StepRequest);
    const reply = await receive<StepReply>();
    resumedAt = performance.now();
    const step = vm.newNumber(replies.push(reply));
    vm.unwrapResult(
      vm.callMethod(driver, 'answer', [step, reply.error ? vm.newString(JSON.stringify(reply.error)) : vm.undefined]),
    );
  }
}

function failureOf(error: unknown): ScriptFailure {
  const { name, message, stack } = Object(Object(error).cause ?? error);
  const line = Number(/script\.js:(\d+)/.exec(stack)?.[1]) || undefined;
  return { cause: name === 'SyntaxError' ? 'syntax' : 'thrown', message: `${name}: ${message}`, line };
}

const end = await run(await receive<ScriptStart>()).catch(
  (error): Pick<ScriptEnd, 'failure' | 'json'> => ({ failure: failureOf(error) }),
);
// With no memory left, QuickJS may be unable to make even the error.
const isFull =
  engine.getWasmMemory().buffer.byteLength > (SCRIPT_LIMITS.memoryMb - OWN_MB / 2) * 2 ** 20 &&
  end.failure?.step === undefined;
if (hasComputedEnough()) end.failure = { ...end.failure, cause: 'computing', message: '' };
else if (end.failure && (isFull || /out of memory|string too long/.test(end.failure.message)))
  end.failure.cause = 'memory';
port.postMessage({ type: 'end', ...end, ...takeProgress() } satisfies ScriptEnd);
