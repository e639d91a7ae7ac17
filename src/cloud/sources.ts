import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '../project/launch.ts';

export const credentialsFile = () => join(launch.home, '.hover', 'credentials.json');

export const variable = (name: string) => launch.env[name]?.trim() || undefined;

/** All that a hook pays where there is no team server. */
export function mayBeConnected(): boolean {
  return variable('HOVER_CLOUD_TOKEN') !== undefined || existsSync(credentialsFile());
}
