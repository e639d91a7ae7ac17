import { z } from 'zod';
import { listed } from '../browser/steps/find.ts';
import type { Stop } from '../heal/guide.ts';
import { addressLine } from './report.ts';
import { type Call, defineTool, sessionInput, sessionManual } from './tool.ts';

export const healSpec = defineTool({
  name: 'heal_spec',
  description: "Repair a spec's locators after the UI moved; refuses bugs. Pass use or insert only as its reply says.",
  manual: {
    summary:
      '[Repairs](healing.md) every drifted step of a spec, or says why it will not and leaves the browser at that step.',
    arguments: {
      slug: "The spec's slug or path.",
      use: 'After a refusal: the [target](recording.md#targets) that takes the place of the lost element.',
      insert: 'After a refusal: puts the steps done since then before the one that failed.',
      ...sessionManual,
    },
  },
  input: {
    slug: z.string().min(1).max(1000),
    use: z.string().max(2000).optional(),
    insert: z.boolean().optional(),
    ...sessionInput,
  },
  async run({ slug, use, insert }, call) {
    const { project, host, session, reply, signal } = call;
    const heal = await import('../heal/index.ts');
    const [spec] = await heal.specsToHeal(project, [slug]);
    if (!spec) return;
    const goesOn = use !== undefined || insert;
    const directions = goesOn
      ? await heal.directionsFrom(project, session, { slug: spec.slug, use, insert })
      : new Map();
    const run = await heal.healSpec({ project, host, signal }, spec, { askedBy: 'agent', directions });
    const { summary, details } = heal.describeHealing(run.healing);
    reply.say(summary);
    reply.quote(details);
    if (run.healing.outcome !== 'refused') return;
    reply.fail();
    if (run.stop) {
      heal.handOver(session, run, run.stop, directions);
      await showStop(call, run.stop);
    }
    if (run.healing.verdict?.kind === 'bug')
      reply.say('If that is not intended, fix the app. Do not edit the spec to fit it.');
  },
});

async function showStop({ session, reply }: Call, { refusal, visit }: Stop): Promise<void> {
  const tree = await session.driver.look();
  session.driver.tabs.journal.takeUnreported();
  const candidates = (refusal?.candidates ?? []).flatMap(({ node, objection }) => {
    const present = tree.get(node.id);
    return present ? `${listed(session, [present])}${objection ? `: ${objection}` : ''}` : [];
  });
  reply.say(`The browser is at that step${candidates.length > 0 ? ', with these candidates' : ''}:`);
  reply.quote([addressLine(session, tree), ...candidates]);
  const isLost = refusal?.candidates && visit.purpose.asserts !== 'presence';
  reply.say(
    [
      isLost &&
        'If an element is meant to take its place, call heal_spec again with use: its ref. Never try one to find out.',
      'If the flow now needs more steps first, such as opening a menu, do just those with browser_act, then call heal_spec with insert: true.',
    ]
      .filter(Boolean)
      .join(' '),
  );
}
