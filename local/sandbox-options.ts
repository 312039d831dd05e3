/** The flags of `npm start` and `counterpost local up` that change what is deployed. */
export interface SandboxOptions {
  /** Deploys with the prop `controls`, and makes a key for a second person. @default false */
  readonly controls?: boolean;
  /** Deploys the saga as an Express workflow. @default false */
  readonly express?: boolean;
}

/** The CDK CLI runs the app as a process of its own. */
const VARIABLE = 'COUNTERPOST_SANDBOX_OPTIONS';

export function environmentOf(options: SandboxOptions): NodeJS.ProcessEnv {
  return { [VARIABLE]: JSON.stringify(options) };
}

export function optionsFromEnvironment(): SandboxOptions {
  return JSON.parse(process.env[VARIABLE] ?? '{}') as SandboxOptions;
}
