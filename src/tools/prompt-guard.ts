import { describeArgument } from './prompt-argument.ts';
import type { Prompt } from './tool.ts';

export const guard: Prompt = {
  name: 'guard',
  description: 'Declare what a new feature must do, before it is built.',
  argument: { name: 'intent', description: 'The behaviour that you want, in your own words.' },
  text: (
    intent,
  ) => `Turn an intent into a guard: a pending line on the business map, with acceptance criteria that a spec will have to assert. Write no code and no spec yet.

${describeArgument('The intent', intent, 'No intent was given. Take it from the conversation, or ask the user what they want to build.')}

1. Call recall_business_knowledge with the intent's main words, and read the code that it touches. Reuse an area that fits. If a line for this exists, extend it, and keep the wording of the criteria that stay.
2. Work out what must be true when it is done: the main outcome, what is refused, the limits, and who may do it. Ask the user, in one message, only what the intent and the code leave open and what would change the criteria. If nobody can answer, choose and say so.
3. Call declare_guard, once for each separate behaviour:
   - line: a short name in the user's words. route: where it starts.
   - criteria: usually two to six. Each is one outcome that a browser can check, with concrete values, and is false today or would be if the feature broke: "With SAVE10, a $50 cart totals $45", not "Coupons work".
   - rules: the lasting business rules behind them, if the user stated or confirmed any.
4. Show the user the line, its numbered criteria and your assumptions, and name the next step: /mcp__hover__build <line>.`,
};
