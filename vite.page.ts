import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const BEHIND_AN_INDEX = /src[\\/]ui[\\/](card|report|code|controls)[\\/](?!index)[^\\/]+\.tsx?$/;

/** Puts the socket's script first in the page, where it waits for no other script and for no style sheet. */
const earlySocket: Plugin = {
  name: 'early-socket',
  transformIndexHtml(_, { path, bundle = {} }) {
    if (path !== '/index.html') return [];
    const script = Object.values(bundle).find(
      (file) => file.type === 'chunk' && file.isEntry && file.name === 'socket',
    );
    return [{ tag: 'script', attrs: { type: 'module', async: true, src: `/${script?.fileName}` } }];
  },
};

export default defineConfig({
  root: 'src/web',
  logLevel: 'warn',
  plugins: [react(), earlySocket],
  resolve: {
    alias: {
      // For a maker's own build of a large library, which is copied as it is and which its package doesn't export.
      '@prebuilt': join(import.meta.dirname, 'node_modules'),
      // MathJax would bring its own font along with the one that is used.
      '#default-font': join(import.meta.dirname, 'node_modules/@mathjax/mathjax-tex-font/mjs'),
    },
  },
  build: {
    rolldownOptions: {
      input: { page: 'src/web/index.html', socket: 'src/web/socket.ts', frame: 'src/web/frame/index.html' },
      // Otherwise whoever imports a button from a folder's index would bring its dialogs into the first view too.
      treeshake: { moduleSideEffects: [{ test: BEHIND_AN_INDEX, sideEffects: false }] },
    },
    modulePreload: { polyfill: false },
    outDir: '../../dist/page',
    emptyOutDir: true,
    // The page comes over loopback, where size costs little.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
});
