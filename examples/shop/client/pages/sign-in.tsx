import { Redirect } from 'wouter';
import { useHistoryState } from 'wouter/use-browser-location';
import { Field, Form } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { useSession } from '../session.tsx';
import { useToast } from '../toasts.tsx';

export function SignInPage() {
  const { customer, update } = useSession();
  const state = useHistoryState<{ from?: string } | null>();
  const toast = useToast();
  if (customer) return <Redirect to={state?.from ?? '/'} replace />;

  async function signIn(fields: unknown) {
    await update('POST', '/session', fields);
    toast('Welcome back');
  }

  return (
    <Page title="Sign in" lead="Your cart and orders are kept with your account." narrow>
      <Form submitLabel="Sign in" onSubmit={signIn}>
        <Field label="Email" name="email" type="email" autoComplete="username" />
        <Field label="Password" name="password" type="password" autoComplete="current-password" />
      </Form>
    </Page>
  );
}
