import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from './errors';
import { Shell } from './components/shell';
import { Loading } from './components/states';
import { SignInPage } from './pages/sign-in';
import { forgetKey, type Session, SessionContext, signIn, storedKey } from './session';

type State = { readonly session: Session } | { readonly session?: undefined; readonly notice?: string };

export function App(): VNode {
  const [state, setState] = useState<State | undefined>(storedKey() ? undefined : {});
  const signOut = (notice?: string): void => {
    forgetKey();
    setState({ notice });
  };
  const enter = async (key: string): Promise<void> =>
    setState({ session: await signIn(key, () => signOut('Your key was revoked. Sign in with another.')) });

  useEffect(() => {
    const key = storedKey();
    if (key) enter(key).catch((error: unknown) => setState({ notice: messageOf(error) }));
  }, []);

  if (!state) return <Loading />;
  if (!state.session) return <SignInPage notice={state.notice} onKey={enter} />;
  return (
    <SessionContext.Provider value={state.session}>
      <Shell onSignOut={() => signOut()} />
    </SessionContext.Provider>
  );
}
