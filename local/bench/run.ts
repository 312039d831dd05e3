import { LocalError, runMain } from '../report';
import { countedReport, countedSummary } from './counted-report';
import { measureCounts, measureCrowds, measureStack } from './measure';
import { divertLogLines } from './metering/log-lines';
import { measureMigration } from './migration';
import { measureSheets, sheetsReport } from './sheets';
import { timedReport, timedSummary } from './timed-report';

const OPTIONS = ['--json', '--counts', '--sheets'];

runMain(async () => {
  const options = process.argv.slice(2);
  const unknown = options.find((option) => !OPTIONS.includes(option));
  if (unknown)
    throw new LocalError(
      `There is no option ${unknown}. Usage: npm run -s bench -- [--json] [--counts | --sheets]`,
    );
  const isJson = options.includes('--json');
  const show = isJson ? console.error : console.log;
  divertLogLines();

  const sheets = options.includes('--counts') ? undefined : measureSheets();
  if (sheets) show(`${sheetsReport(sheets)}\n`);
  if (options.includes('--sheets')) {
    if (isJson) console.log(JSON.stringify({ sheets }));
    return;
  }

  const counted = await measureCounts();
  show(`${countedReport(counted)}\n`);
  const timed = options.includes('--counts')
    ? undefined
    : { migration: await measureMigration(), ...(await measureCrowds()), ...(await measureStack()) };
  if (timed) show(timedReport(timed));
  if (isJson)
    console.log(JSON.stringify({ ...countedSummary(counted), ...(timed && timedSummary(timed)), sheets }));

  // A slow run is a figure to report. Wrong books are a failure.
  const crowds = timed ? [timed.manySenders, timed.withControls, timed.oneAccount] : [];
  const wrongs = crowds.flatMap((crowd) => crowd.wrongs);
  if (wrongs.length > 0) throw new LocalError(`Concurrent transfers went wrong:\n${wrongs.join('\n')}`);
});
