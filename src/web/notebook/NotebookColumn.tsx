export function NotebookColumn() {
  return <section className="notebook-column" aria-label="Notebook" />;
}
