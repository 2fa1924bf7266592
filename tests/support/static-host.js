/** Serves the built page as a plain static host would. Usage: node static-host.js PORT */
import { createServer } from 'node:http';
import sirv from 'sirv';

createServer(sirv(process.env.TABLOOM_PAGE_DIR ?? 'dist/page', { dev: true })).listen(
  Number(process.argv[2]),
  '127.0.0.1',
);
