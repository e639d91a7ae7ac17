import { z } from 'zod';

const id = z.union([z.string().max(40), z.number()]);
const ids = z.array(id).max(200).optional();

export const TOOLS = {
  list_flows: {
    description: "List the app's captured calls, the latest last.",
    readOnly: true,
    input: z.strictObject({
      filter: z.string().max(500).optional().describe('Words that the method, URL or status must have'),
      limit: z.int().min(1).max(200).optional(),
    }),
  },
  get_flow: {
    description: "Show a call's headers and bodies. Credentials are masked.",
    readOnly: true,
    input: z.strictObject({ id }),
  },
  replay_flow: {
    description:
      'Send a call again, changed or as someone else. With intent and expectStatus, it is kept for the spec.',
    readOnly: false,
    input: z.strictObject({
      id,
      as: z.string().max(200).optional().describe('An account, or "signed out". Default: as captured'),
      method: z
        .string()
        .regex(/^(?!connect$)[a-z]{1,20}$/i, 'must be a method such as GET')
        .optional(),
      url: z.string().max(8000).optional().describe("A path, or a URL of the app's origins"),
      headers: z.record(z.string(), z.string().max(8000).nullable()).optional().describe('null removes one'),
      bodyText: z.string().max(500_000).optional(),
      intent: z.string().min(1).max(200).optional().describe('The rule that this checks'),
      expectStatus: z.int().min(100).max(599).optional().describe('What a secure app answers'),
      allowCrossOrigin: z.boolean().optional().describe('Has no effect'),
    }),
  },
  clear_flows: {
    description: 'Forget the captured calls, the matrix and the checks.',
    readOnly: false,
    input: z.strictObject({}),
  },
  access_matrix: {
    description:
      "Replay the captured reads as each account and signed out, and flag one account's data reaching another.",
    readOnly: false,
    input: z.strictObject({
      ids: ids.describe('Only these calls, even if they change data'),
      writes: z.boolean().optional().describe('Also all calls that change data. Only if the user asked'),
    }),
  },
  save_security_spec: {
    description: 'Save the leaks, protected calls and checks as a spec, which is red until each hole is fixed.',
    readOnly: false,
    input: z.strictObject({
      name: z.string().trim().min(1).max(200),
      description: z.string().max(2000).optional(),
      ids: ids.describe('Only these calls'),
      setup: ids.describe("Calls that the spec sends first, to make the owner's data"),
      replace: z.boolean().optional(),
    }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type Input<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]['input']>;
