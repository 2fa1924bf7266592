export { settings } from '../output/settings.ts';
