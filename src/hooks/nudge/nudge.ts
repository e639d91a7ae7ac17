import { type HookCall, type HookOutput, tellAgent } from '../protocol.ts';

const NUDGE = [
  'Hoverweave: this looks like new behaviour. Consider declaring its contract before you write code:',
  '/mcp__hover__guard (the declare_guard tool) records the acceptance criteria and business rules,',
  'and /mcp__hover__build then drives them to a passing spec, so the change lands with a regression test.',
  'Skip this if it already has a guard or nothing changes for users of the app.',
].join(' ');

export async function nudge({ input: { prompt } }: HookCall): Promise<HookOutput> {
  // A file of its own, which the other hooks need not compile.
  const { isFeatureRequest } = await import('./request.ts');
  return typeof prompt === 'string' && isFeatureRequest(prompt) ? tellAgent('UserPromptSubmit', NUDGE) : {};
}
