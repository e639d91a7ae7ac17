import { type ComponentProps, type ReactNode, type SubmitEvent, useState } from 'react';
import { Problem } from './problem.tsx';

interface Props {
  submitLabel: string;
  onSubmit(fields: Record<string, FormDataEntryValue>): Promise<void>;
  inline?: boolean;
  children: ReactNode;
}

export function Form({ submitLabel, onSubmit, inline, children }: Props) {
  const [state, setState] = useState<{ sending?: boolean; error?: Error }>({});

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setState({ sending: true });
    onSubmit(Object.fromEntries(new FormData(event.currentTarget))).then(
      () => setState({}),
      (error: Error) => setState({ error }),
    );
  }

  return (
    <form className={inline ? 'inline' : 'card'} onSubmit={submit}>
      {children}
      <button type="submit" className={inline ? 'button' : 'button primary'} disabled={state.sending}>
        {submitLabel}
      </button>
      <Problem error={state.error} />
    </form>
  );
}

export function Field({ label, ...input }: { label: string } & ComponentProps<'input'>) {
  return (
    <label>
      {label}
      <input required {...input} />
    </label>
  );
}
