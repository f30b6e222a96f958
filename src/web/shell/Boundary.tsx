import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Button } from '../../ui/controls/index.ts';

/** A fault in one column leaves the others working. */
export class Boundary extends Component<{ readonly children: ReactNode }, { readonly fault: string | null }> {
  override state = { fault: null };

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) };
  }

  override componentDidCatch(error: unknown): void {
    reportError(error);
  }

  override render(): ReactNode {
    if (this.state.fault === null) return this.props.children;
    return (
      <div className="screen" role="alert">
        <h1>This part of the page failed</h1>
        <p>{this.state.fault}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </div>
    );
  }
}
