import { config } from 'zod/mini';

// The MCP client's zod would compile its parsers with `new Function`, which the page's policy forbids.
config({ jitless: true });
