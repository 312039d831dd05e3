// Answers each simulation on standard input with @cloud-copilot/iam-simulate's verdict. It is a process apart,
// since the library imports its data in a way that Jest does not allow.
import { runSimulation } from '@cloud-copilot/iam-simulate';
import { json } from 'node:stream/consumers';

const { policies, questions } = await json(process.stdin);
const verdicts = [];
for (const { role, ...question } of questions) {
  const identityPolicies = (policies[role] ?? []).map((policy, at) => ({ name: `policy${at}`, policy }));
  const simulation = {
    ...question,
    identityPolicies,
    serviceControlPolicies: [],
    resourceControlPolicies: [],
  };
  const { errors, overallResult } = await runSimulation(simulation, {});
  if (errors) throw new Error(JSON.stringify({ request: question.request, errors }));
  verdicts.push(overallResult === 'Allowed');
}
console.log(JSON.stringify(verdicts));
