import { homedir } from 'node:os';

/** What this process was started with. It is noted before a project's config runs, which may load a `.env` file. */
export const launch = { env: { ...process.env }, home: homedir() };
