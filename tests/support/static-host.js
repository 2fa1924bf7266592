/** Serves the built page on a free port, as a plain static host would, and prints its URL. */
import { createServer } from 'node:http';
import sirv from 'sirv';

const server = createServer(sirv(process.env.TABLOOM_PAGE_DIR ?? 'dist/page', { dev: true }));
server.listen(0, '127.0.0.1', () => console.log(`Serving http://127.0.0.1:${server.address().port}/`));
