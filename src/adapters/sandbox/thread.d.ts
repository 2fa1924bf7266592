/** Bundled by the `thread-scripts` plugin in vite.config.ts. */
declare module '*?thread' {
  const script: string;
  export default script;
}

declare module '*?thread-files' {
  const script: URL | string;
  export default script;
}
