import path from 'node:path';

/** A folder of src may import only from those after it. docs/contributing/architecture.md says what each holds. */
const layers = ['features', 'workspace', 'storage', 'runtime', 'adapters', 'nodes', 'ui', 'i18n', 'core'];

/** A feature may import only the features after it, and only their index.ts. */
const features = [
  'commands',
  'inspector',
  'canvas',
  'library',
  'folder',
  'history',
  'evaluation',
  'batch',
  'state',
  'chat',
  'tests',
  'trace',
  'runs',
  'waiting',
  'forms',
  'trust',
  'knowledge',
  'secrets',
  'settings',
  'editor',
];

const entryPoints = ['app', 'player', 'cli', 'server', 'index.ts'];
const withReact = ['app', 'player', 'features', 'nodes', 'ui'];

/** Packages that only some folders may import. */
const packages = [
  [/^idb(\/|$)/, ['storage']],
  [/^redis$/, ['adapters']],
  [/^(openai|@anthropic-ai\/sdk)(\/|$)/, ['adapters']],
  [/^node:/, ['cli', 'server', 'adapters']],
  [/^(react|react-dom|lucide-react|@xyflow\/react|@base-ui\/react)(\/|$)|^zustand$/, withReact],
];

const source = path.join(import.meta.dirname, '../../src');
const partsOf = (file) => path.relative(source, file).split(path.sep);

/** Why `file` may not import `specifier`, or undefined if it may. */
export function objection(file, specifier) {
  const [layer, feature] = partsOf(file);
  if (!specifier.startsWith('.')) {
    const allowed = packages.find(([pattern]) => pattern.test(specifier))?.[1];
    return allowed && !allowed.includes(layer) ? `Only ${allowed.join(', ')} may import ${specifier}.` : undefined;
  }
  const [toLayer, toFeature, ...inside] = partsOf(path.resolve(path.dirname(file), specifier));
  if (toLayer === '..') return undefined;
  if (!layers.includes(layer) && !entryPoints.includes(layer)) return `Give src/${layer} a place among the layers.`;
  if (toLayer === 'server' && (layer === 'cli' || layer === 'index.ts')) return undefined;
  if (toLayer !== layer && layers.indexOf(toLayer) <= layers.indexOf(layer)) {
    return `Imports point down the layers, and ${toLayer} is not below ${layer}.`;
  }
  if (toLayer === 'ui' && !withReact.includes(layer)) return `${layer} runs without React, and cannot import ui.`;
  if (layer === 'ui' && toLayer === 'core' && inside.length > 0 && toFeature !== 'files')
    return 'ui knows nothing of flows.';
  if (toLayer !== 'features' || (layer === 'features' && toFeature === feature)) return undefined;
  if (!features.includes(toFeature)) return `Give ${toFeature} a place among the features.`;
  if (layer === 'features' && features.indexOf(toFeature) < features.indexOf(feature)) {
    return `Imports point down the features, and ${toFeature} is not below ${feature}.`;
  }
  return inside.join('/') === 'index.ts' ? undefined : `Import ${toFeature} through its index.ts.`;
}

const rule = {
  create(context) {
    const check = ({ source: node }) => {
      const message = typeof node?.value === 'string' && objection(context.filename, node.value);
      if (message) context.report({ node, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'tabloom' }, rules: { layers: rule } };
