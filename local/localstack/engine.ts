import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installFromConda, programsOf } from '../conda';
import { localFile } from '../paths';
import { findPython, installRequirements } from '../python';
import type { Progress } from '../report';
import { type Server, startServer } from '../server';

export interface EngineOptions {
  readonly port: number;
  readonly stateFolder: string;
  /** Where the engine finds every service but its own: Lambda, SQS and STS. */
  readonly otherServices: string;
  readonly progress: Progress;
}

/** Starts LocalStack's Step Functions engine alone, from PyPI. That one service needs no Docker. */
export async function startEngine(options: EngineOptions): Promise<Server> {
  const { port, stateFolder, otherServices, progress } = options;
  const requirements = localFile('localstack', 'requirements.txt');
  const python = await installRequirements(requirements, () => python313(progress), progress);
  progress(`Starting LocalStack's Step Functions engine on 127.0.0.1:${port}`);
  return startServer({
    python,
    script: localFile('localstack', 'launch.py'),
    port,
    stateFolder,
    env: {
      GATEWAY_LISTEN: `127.0.0.1:${port}`,
      SERVICES: 'stepfunctions',
      // In this mode LocalStack's own clients follow AWS_ENDPOINT_URL instead of calling LocalStack.
      DISTRIBUTED_MODE: '1',
      AWS_ENDPOINT_URL: otherServices,
      AWS_ENDPOINT_URL_S3: otherServices,
      FILESYSTEM_ROOT: stateFolder,
      // In any container, LocalStack would take it for its own and write to /var/lib and /usr/lib.
      OVERRIDE_IN_DOCKER: '0',
      // No telemetry, no DNS server, no downloads.
      DISABLE_EVENTS: '1',
      DNS_ADDRESS: '0',
      SKIP_SSL_CERT_DOWNLOAD: '1',
    },
  });
}

async function python313(progress: Progress): Promise<string> {
  const wanted = { name: 'python', version: '3.13' };
  const fromConda = join(programsOf(wanted), 'python');
  const candidates = [
    process.env.COUNTERPOST_PYTHON ?? [],
    'python3.13',
    pyenvPythons(),
    fromConda,
    'python3',
  ];
  const found = await findPython(13, candidates.flat());
  if (found) return found;

  const remedy =
    'LocalStack 4.14 needs Python 3.13, and none was found. Install it (brew install python@3.13, ' +
    'pyenv install 3.13) or set COUNTERPOST_PYTHON to its path.';
  await installFromConda(wanted, remedy, progress);
  return fromConda;
}

/** pyenv's shim refuses a version that is installed but not selected. */
function pyenvPythons(): string[] {
  const versions = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  if (!existsSync(versions)) return [];
  return readdirSync(versions)
    .filter((version) => version.startsWith('3.13.'))
    .map((version) => join(versions, version, 'bin', 'python'));
}
