import type { ReactNode } from 'react';

interface Props {
  title: string;
  lead?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, lead, narrow, children }: Props) {
  return (
    <div className={narrow ? 'page narrow' : 'page'}>
      <title>{`${title} · Kiln & Co`}</title>
      <hgroup>
        <h1>{title}</h1>
        {lead && <p className="lead">{lead}</p>}
      </hgroup>
      {children}
    </div>
  );
}
