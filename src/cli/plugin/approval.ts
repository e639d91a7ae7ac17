import { printable } from '../../plugins/home.ts';
import type { Adding } from '../../plugins/install/add.ts';
import { type Ask, grantsOf } from '../../plugins/manifest.ts';
import { Grants, PERMISSIONS } from '../../plugins/permissions.ts';
import { HoverError } from '../../project/errors.ts';

// A plugin's own words stay on one line, so that they cannot pass for ours.
const oneLine = (text: string) => printable(text).replace(/\s+/g, ' ').trim();

function describe(ask: Ask, before: Grants | undefined): string[] {
  const { permission, values = [], reason } = ask;
  const named = values.map((value) => (value === '*' ? '* (all)' : value === '.' ? 'the project' : oneLine(value)));
  const isNew = before && !grantsOf([ask]).every((grant) => before.covers(grant));
  return [
    `  ${permission}${isNew ? ' (new)' : ''}: may ${[PERMISSIONS[permission], named.join(', ')].join(' ').trim()}`,
    `      ${reason ? `Its reason: ${oneLine(reason)}` : 'It gives no reason.'}`,
  ];
}

export function askApproval(yes: boolean): Adding['approve'] {
  return async ({ name, version, description, asks }, approved) => {
    const before = approved && new Grants(name, approved);
    console.log(
      [
        oneLine(`${name} ${version}${description ? `: ${description}` : ''}`),
        asks.length > 0 ? 'It asks for these permissions:' : 'It asks for no permissions.',
        ...asks.flatMap((ask) => describe(ask, before)),
        'A plugin is code that runs on this machine. Add only one whose author you trust.',
      ].join('\n'),
    );
    if (yes) return;
    if (!process.stdin.isTTY)
      throw new HoverError(
        'Nothing was changed, because there is no terminal to ask in. To approve, run it again with --yes.',
      );
    const { confirm } = await import('@clack/prompts');
    if ((await confirm({ message: `Approve ${name}?`, initialValue: false })) !== true)
      throw new HoverError('Not approved. Nothing was changed.');
  };
}
