import type { ReactNode } from 'react';
import { Visible } from '../code/index.ts';

/** The label has no agent's name, since an outside agent picks its own and could call itself Sayso. */
export function Why({ text }: { readonly text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <p className="why">
      <span className="why-label">The agent says</span>{' '}
      <q>
        <Visible text={text} />
      </q>
    </p>
  );
}
