import type { StepWords } from '../step';

export const screenWords: StepWords = {
  waiting: () => ({
    reason: 'review',
    message:
      'We are checking the transfer, and no money has left the account. ' +
      'If the check is not finished by the deadline, the transfer is not sent.',
  }),
};
