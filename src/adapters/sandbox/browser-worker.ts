import type { ToWorker } from './protocol.ts';
import { serve } from './serve.ts';

const handle = serve((message) => postMessage(message));
addEventListener('message', ({ data }: MessageEvent<ToWorker>) => handle(data));
