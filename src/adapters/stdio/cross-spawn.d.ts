/** Node's `spawn`, which on Windows also finds scripts such as `npx.cmd`. */
declare module 'cross-spawn' {
  export { spawn as default } from 'node:child_process';
}
