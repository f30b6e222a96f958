import { type ReactNode, useEffect, useRef, useState } from 'react';
import { asSaysoError } from '../../../core/errors.ts';
import type { KernelChoice } from '../../../core/kernel.ts';
import { Button, Dialog } from '../../../ui/controls/index.ts';
import { attempt } from '../../attempt.ts';
import { call, onEvent } from '../../connection.ts';
import { closeDialog } from '../../dialog.ts';

type Stage = 'offered' | 'installing' | 'cancelling' | 'failed';

export function InstallDialog({ path, choice }: { readonly path: string; readonly choice: KernelChoice }): ReactNode {
  const [stage, setStage] = useState<Stage>('offered');
  const [log, setLog] = useState('');
  const [problem, setProblem] = useState('');
  const cancelled = useRef(false);
  const busy = stage === 'installing' || stage === 'cancelling';
  useEffect(() => onEvent('install-progress', (progress) => setLog(progress.log)), []);

  const install = (): void => {
    setStage('installing');
    setLog('');
    setProblem('');
    call('kernel.install', { path, kernelId: choice.id }).then(closeDialog, (error) => {
      if (cancelled.current) return closeDialog();
      // The rest of the message is the end of the log, which shows already.
      setProblem(asSaysoError(error).message.replace(/ Its last output:.*/s, ''));
      setStage('failed');
    });
  };
  const cancel = (): void => {
    cancelled.current = true;
    setStage('cancelling');
    void attempt('kernel.cancelInstall', {});
  };
  const actions = (
    <>
      <Button disabled={stage === 'cancelling'} onClick={busy ? cancel : closeDialog}>
        {stage === 'cancelling' ? 'Cancelling…' : 'Cancel'}
      </Button>
      <Button autoFocus variant="primary" disabled={busy} onClick={install}>
        {busy ? 'Installing…' : stage === 'failed' ? 'Try again' : 'Install'}
      </Button>
    </>
  );
  return (
    <Dialog
      wide
      title={`Install ipykernel into ${choice.label}?`}
      description="An environment needs it to run notebooks. Sayso runs this command, and then switches to that kernel."
      actions={actions}
      // A stray click must not leave half a package behind.
      onClose={() => busy || closeDialog()}
    >
      <pre className="nb-install">{choice.install}</pre>
      {log && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div className="nb-install nb-install-log" role="log" aria-label="Installer’s output" tabIndex={0}>
          <pre>{log.trimEnd()}</pre>
        </div>
      )}
      <p className="form-problem" role="alert">
        {problem && `ipykernel was not installed. ${problem}`}
      </p>
    </Dialog>
  );
}
