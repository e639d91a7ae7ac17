import { createPrivateKey, randomUUID, X509Certificate } from 'node:crypto';
import { chmod, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { generateCACertificate, generateSPKIFingerprint } from 'mockttp';

const A_WEEK = 7 * 24 * 3600 * 1000;

export interface Authority {
  key: string;
  cert: string;
  spki: string;
}

/** The project's own CA. Only the browser that is launched with its fingerprint trusts it. */
export async function projectAuthority(devRoot: string): Promise<Authority> {
  const folder = join(devRoot, '.hover', 'security');
  const file = join(folder, 'ca.pem');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Its own rule, since `.hover/` has none until something else is written there.
  await writeFile(join(folder, '.gitignore'), '*\n');
  let pair = usablePair(await readFile(file, 'utf8').catch(() => ''));
  if (!pair) {
    pair = await generateCACertificate({ subject: { commonName: 'Hoverweave security mode' } });
    // One file, put in place whole, so that two servers that start together cannot mix their keys and certificates.
    const draft = `${file}.${randomUUID()}`;
    await writeFile(draft, `${pair.key}\n${pair.cert}\n`, { mode: 0o600 });
    await rename(draft, file);
  }
  await chmod(file, 0o600);
  return { ...pair, spki: await generateSPKIFingerprint(pair.cert) };
}

function usablePair(pem: string): { key: string; cert: string } | undefined {
  try {
    const [certificate, key] = [new X509Certificate(pem), createPrivateKey(pem)];
    if (!certificate.checkPrivateKey(key) || Date.parse(certificate.validTo) < Date.now() + A_WEEK) return undefined;
    return { key: key.export({ type: 'pkcs8', format: 'pem' }).toString(), cert: certificate.toString() };
  } catch {
    return undefined; // Nothing depends on the old one, so a damaged file is simply replaced.
  }
}
