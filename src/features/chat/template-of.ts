import { templates, type TemplateId } from '../../adapters/templates/catalogue.ts';
import type { Flow } from '../../core/flow/types.ts';

/** The node ids by which each template is recognised. Ids survive renaming, copying and translation. */
const nodeIds: Record<TemplateId, string[]> = {
  currency: ['agent', 'rate', 'calculate'],
  'shop-assistant': ['agent', 'validate', 'shipping', 'payment'],
  'order-support': ['chat', 'agent', 'validate', 'answer'],
  'customer-lookup': ['chat', 'agent', 'lookup', 'answer'],
  'fraud-check': ['agent', 'fraud'],
  'ticket-routing': ['classify', 'route', 'billing', 'technical'],
  'list-loop': ['split', 'loop', 'rate', 'report'],
  handbook: ['chat', 'agent', 'search', 'answer'],
  'two-models': ['input', 'first', 'second', 'output'],
  'writer-critic': ['drafts', 'writer', 'critic'],
  paging: ['input', 'pages', 'page'],
  'support-desk': ['desk', 'refunds', 'order', 'refund'],
  invoice: ['chat', 'extract', 'check', 'answer'],
};

/** The template that a flow was made from, if it still has that template's nodes. */
export function templateOf({ nodes }: Flow): (typeof templates)[number] | undefined {
  const ids = new Set(nodes.map(({ id }) => id));
  const [found] = Object.entries(nodeIds).find(([, wanted]) => wanted.every((id) => ids.has(id))) ?? [];
  return templates.find(({ id }) => id === found);
}
