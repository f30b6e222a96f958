import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  logLevel: 'warn',
  plugins: [react()],
  build: {
    outDir: '../../dist/page',
    emptyOutDir: true,
    // The page comes over loopback, where size costs little.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
  },
});
