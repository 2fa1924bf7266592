export default (ask) => {
  const mostItems = 100;
  let room = true;

  function show(value, parents = []) {
    if (typeof value === 'string') return parents.length > 0 ? JSON.stringify(value) : value;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (Object(value) !== value || value instanceof Error || value instanceof RegExp) return String(value);
    if (parents.includes(value)) return '[Circular]';
    if (parents.length > 6) return '…';
    const inner = (item) => show(item, [...parents, value]);
    const list = (items, write) =>
      [...items.slice(0, mostItems).map(write), ...(items.length > mostItems ? ['…'] : [])].join(',');
    if (typeof value.toJSON === 'function') return inner(value.toJSON());
    if (Array.isArray(value)) return `[${list(value, inner)}]`;
    if (Symbol.iterator in value && !value.next) return `${value.constructor?.name} [${list([...value], inner)}]`;
    return `{${list(Object.keys(value), (key) => `${JSON.stringify(key)}:${inner(value[key])}`)}}`;
  }

  const writer =
    (level) =>
    (...values) => {
      if (!room) return;
      if (typeof values[0] === 'string' && values.length > 1) {
        const filled = values
          .shift()
          .replace(/%[sdifoOj]/g, (mark) => (values.length > 0 ? show(values.shift()) : mark));
        values.unshift(filled);
      }
      room = ask('log', level, values.map((value) => show(value)).join(' '));
    };

  const [log, warn, error] = ['log', 'warn', 'error'].map(writer);
  const ignore = () => {};
  return {
    show,
    console: {
      log,
      warn,
      error,
      ...Object.fromEntries(['info', 'debug', 'trace', 'dir', 'table', 'group'].map((name) => [name, log])),
      ...Object.fromEntries(['groupEnd', 'time', 'timeEnd'].map((name) => [name, ignore])),
      assert: (holds, ...values) => (holds ? undefined : error('Assertion failed', ...values)),
    },
  };
};
