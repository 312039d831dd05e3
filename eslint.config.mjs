import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Each folder of lambdas/ with the folders that it may import: see docs/architecture.md.
const base = ['money', 'time', 'store', 'telemetry'];
const middle = ['cases', 'saga', 'ledger', 'partners', 'events'];
const belowTransfer = [...base, ...middle, 'controls', 'accounts', 'pricing', 'treasury'];
const layers = {
  money: [],
  time: [],
  store: ['time'],
  telemetry: [],
  cases: ['time', 'store'],
  saga: ['cases', 'time', 'store', 'telemetry'],
  ledger: base,
  partners: base,
  events: base,
  controls: [...base, 'ledger'],
  accounts: [...base, 'controls', 'ledger', 'partners', 'events'],
  pricing: [...base, 'controls', 'ledger', 'partners'],
  treasury: [...base, 'controls', 'ledger', 'pricing'],
  transfer: belowTransfer,
  reconciliation: [...belowTransfer, 'transfer'],
  balances: [...belowTransfer, 'transfer', 'reconciliation'],
  books: [...belowTransfer, 'transfer', 'reconciliation', 'balances'],
  batches: [...belowTransfer, 'transfer'],
  erasure: [...belowTransfer, 'transfer', 'batches'],
  api: [...belowTransfer, 'transfer', 'batches', 'erasure', 'reconciliation', 'balances', 'books', 'console'],
  doctor: [...belowTransfer, 'transfer'],
  console: ['money', 'time', 'controls'],
};

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const folders = (names) => `^(\\.\\./)+(${names.join('|')})(/|$)`;
// No layer has an index, and a file may share a layer's name.
const filesIn = (names) => `^(\\.\\./)+(${names.join('|')})/`;
const noCdk = { regex: '^(aws-cdk-lib|constructs)(/|$)', message: 'CDK code belongs in lib/constructs.' };
const noTooling = { regex: folders(['lib', 'local', 'test']), message: 'Lambdas import only lambdas/.' };

const layerRules = Object.entries(layers).map(([layer, allowed]) => ({
  files: [`lambdas/${layer}/**`],
  rules: forbid(noCdk, noTooling, {
    regex: filesIn(Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other))),
    message: `${layer}/ may import only: ${allowed.join(', ') || 'itself'}.`,
    // The console is a client of the API and shares its types.
    allowTypeImports: layer === 'console',
  }),
}));

export default defineConfig(
  globalIgnores(['dist', 'cdk.out', '.local', 'coverage', 'reports', '.stryker-tmp']),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off',
      'no-restricted-globals': ['error', { name: 'parseFloat', message: 'No float near money.' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['{bin,lib,lambdas,local,examples}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['lambdas/**'], rules: forbid(noCdk, noTooling) },
  ...layerRules,
  {
    files: ['lib/constructs/**'],
    rules: forbid({
      regex: '/lambdas/(?!.*/(definition|dates|layout|names|corridor-errors|countries|prop-errors|steps)$)',
      message: 'Constructs take only definitions, layouts, names and types from lambdas/.',
      allowTypeImports: true,
    }),
  },
  {
    files: ['lib/client/**'],
    rules: forbid({ regex: '^(?!\\./)', message: 'The client needs only fetch.', allowTypeImports: true }),
  },
  { files: ['lib/cli/**'], rules: forbid(noCdk) },
  {
    files: ['examples/**'],
    rules: forbid({
      regex: folders(['lib', 'lambdas']),
      message: "Examples use only counterpost's exports.",
    }),
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
);
