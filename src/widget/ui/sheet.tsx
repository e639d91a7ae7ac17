import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { focus } from '../actions.ts';
import { theShell } from '../shell.ts';
import { IconButton } from './icons.tsx';

interface SheetProps {
  title: string;
  actions?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

/** A task that takes the panel over until it is done or closed. */
export function Sheet({ title, actions, onClose, children }: SheetProps) {
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // A plugin may open an overlay while the person types in the app.
    if (theShell().root.activeElement || document.activeElement === document.body)
      (sheet.current?.querySelector<HTMLElement>('input, textarea') ?? sheet.current)?.focus({ preventScroll: true });
  }, []);
  const close = () => {
    onClose();
    focus('.panel');
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    event.stopPropagation();
    close();
  };
  return (
    <section class="sheet" role="dialog" aria-label={title} tabIndex={-1} ref={sheet} onKeyDown={onKeyDown}>
      <div class="sheet-head">
        <IconButton icon="back" label="Back" onClick={close} />
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
