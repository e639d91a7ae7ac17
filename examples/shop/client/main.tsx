import '@fontsource-variable/figtree/index.css';
import '@fontsource-variable/fraunces/index.css';
import './styles/base.css';
import './styles/pages.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { SessionProvider } from './session.tsx';
import { ToastProvider } from './toasts.tsx';

createRoot(document.getElementById('root') as HTMLElement).render(
  <ToastProvider>
    <SessionProvider>
      <App />
    </SessionProvider>
  </ToastProvider>,
);
