// Pyodide exports this file, and gives it no types.
declare module 'pyodide/pyodide.asm.mjs' {
  type Create = NonNullable<import('pyodide').PyodideConfig['createPyodideModule']>;
  export default function createModule(
    ...options: Parameters<Create>
  ): Promise<Awaited<ReturnType<Create>> & { growMemory(bytes: number): void }>;
}
