export { FolderBanner, openFolderDialog } from './entry.tsx';
