export default (ask) => {
  function wrap(value) {
    if (value instanceof Date) return wrap(value.getTime());
    if (typeof value === 'bigint') return { bigint: String(value) };
    if (Object.is(value, -0)) return { number: '-0' };
    if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) return { number: String(value) };
    return value instanceof Object && Symbol.iterator in value ? [...value] : value;
  }

  const settingsOf = (locales, options) => JSON.stringify([locales, options]);

  function call(kind, settings, method, values) {
    // The present must come from the script's clock, which is recorded.
    if (kind === 'DateTimeFormat' && values[0] === undefined && method.startsWith('format')) values = [Date.now()];
    return ask('intl', kind, settings, method, values.map(wrap));
  }

  const Intl = {
    getCanonicalLocales: (locales = []) => ask('canonicalLocales', locales),
    supportedValuesOf: (key) => ask('supportedValues', key),
  };
  for (const [kind, methods] of Object.entries(ask('intlMethods'))) {
    // A plain function, since `Intl.DateTimeFormat()` is often called without `new`.
    Intl[kind] = function (locales, options) {
      const settings = settingsOf(locales, options);
      const formatter = Object.create(Intl[kind].prototype);
      const resolved = call(kind, settings, 'resolvedOptions', []);
      formatter.resolvedOptions = () => ({ ...resolved });
      for (const method of methods) {
        const count = method.includes('Range') || kind === 'RelativeTimeFormat' ? 2 : 1;
        formatter[method] = (...values) => call(kind, settings, method, values.slice(0, count));
      }
      if (kind === 'Collator') formatter.compare = (a, b) => ask('compare', settings, `${a}`, `${b}`);
      return formatter;
    };
    Intl[kind].supportedLocalesOf = (locales = []) => ask('supportedLocales', kind, locales);
  }

  const number = (value, _method, locales, options) =>
    call('NumberFormat', settingsOf(locales, options), 'format', [value.valueOf()]);

  const localized = {
    Number: number,
    BigInt: number,
    Array: (items, _method, ...settings) => items.map((item) => item?.toLocaleString(...settings)).join(),
    Date: (date, method, locales, options) => ask('dateText', method, date.getTime(), locales, options),
    String: (text, method, locales) =>
      ask(method === 'toLocaleUpperCase' ? 'upperCase' : 'lowerCase', String(text), locales),
  };

  return { Intl, localized };
};
