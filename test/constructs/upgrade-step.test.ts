import { deployed } from '../assurance/iam/simulator';
import { upgradedProps } from '../assurance/released-app';
import { synth } from './synth';

const { stack, template, all } = synth(upgradedProps());

test("the release's live app, with the changelog's lines, keeps its protection and gains a subscriber", () => {
  expect(stack.terminationProtection).toBe(true);
  expect(all('SNS::Subscription')).toMatchObject([
    { Protocol: 'email', Endpoint: 'on-call@example.com', TopicArn: { Ref: all('SNS::Topic')[0]!.id } },
  ]);
});

test("each function's variables fit in Lambda's 4 KB", () => {
  const json = template.toJSON();
  // Each name and address stands here as an ARN with a logical id, which is about as long.
  const sizes = all('Lambda::Function').map(
    ({ Environment = {} }) => JSON.stringify(deployed(json, Environment)).length,
  );

  expect(Math.max(...sizes)).toBeLessThan(4096);
});
