import { createContext, type ReactNode, use, useEffect, useState } from 'react';

const SHOWN_FOR_MS = 4000;

const ToastContext = createContext<(text: string) => void>(() => {});

export const useToast = () => use(ToastContext);

export function ToastProvider({ children }: { children: ReactNode }) {
  // An object, so that the same text twice restarts the timer.
  const [toast, setToast] = useState<{ text: string }>();
  useEffect(() => {
    if (!toast) return;
    const timer = setTimeout(() => setToast(undefined), SHOWN_FOR_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <ToastContext value={(text) => setToast({ text })}>
      {children}
      <div className="toasts" role="status">
        {toast && <p key={toast.text}>{toast.text}</p>}
      </div>
    </ToastContext>
  );
}
