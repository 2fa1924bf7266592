export { cleanRecord as withoutSecrets } from './stored-secrets.ts';
