import type { VNode } from 'preact';
import { useLoad } from '../hooks/use-load';
import { Standing } from '../pages/books/standing';
import { useSession } from '../session';
import { Loaded } from './states';

/** The latest reconciliation of the float that a case is about. */
export function CaseFloat({ account }: { account: string }): VNode {
  const { client } = useSession();
  const load = useLoad(account, () => client.reconciliations.list());
  return (
    <Loaded load={load}>
      {(standings) => (
        <>
          {standings
            .filter((standing) => standing.account === account)
            .map((standing) => (
              <Standing key={account} standing={standing} />
            ))}
        </>
      )}
    </Loaded>
  );
}
