import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { theShell } from '../shell.ts';
import { Icon } from './icons.tsx';

export interface MenuItem {
  label: string;
  sub?: string;
  icon?: ComponentChildren;
  /** Given for each item of a menu in which one is chosen. */
  isChosen?: boolean;
  isDisabled?: boolean;
  choose(): void;
}

interface MenuProps {
  label: string;
  buttonClass: string;
  title?: string;
  disabled?: boolean;
  items: MenuItem[];
  children: ComponentChildren;
}

/** The menu's own button comes first. */
const buttonsIn = (anchor: Element | null) => [...(anchor?.querySelectorAll<HTMLElement>('button:enabled') ?? [])];

export function Menu({ label, buttonClass, title, disabled, items, children }: MenuProps) {
  const [isOpen, setOpen] = useState(false);
  const anchor = useRef<HTMLDivElement>(null);
  const close = () => {
    setOpen(false);
    buttonsIn(anchor.current)[0]?.focus();
  };

  useLayoutEffect(() => {
    if (!isOpen) return;
    const { root } = theShell();
    const closeOutside = ({ target }: Event) => anchor.current?.contains(target as Node) || setOpen(false);
    const listening = new AbortController();
    for (const target of [root, window])
      target.addEventListener('pointerdown', closeOutside, { signal: listening.signal });
    (
      buttonsIn(anchor.current).find(({ ariaChecked }) => ariaChecked === 'true') ?? buttonsIn(anchor.current)[1]
    )?.focus();
    return () => listening.abort();
  }, [isOpen]);

  const onKeyDown = (event: KeyboardEvent) => {
    const rows = buttonsIn(anchor.current).slice(1);
    const index = rows.indexOf(event.target as HTMLElement);
    const next = { ArrowDown: (index + 1) % rows.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
    if (event.key === 'Tab') return close();
    if (next !== undefined) rows.at(next)?.focus();
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div class="menu-anchor" ref={anchor}>
      <button
        type="button"
        class={buttonClass}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        title={title}
        disabled={disabled}
        onClick={() => setOpen(!isOpen)}
      >
        {children}
        <Icon name="down" />
      </button>
      {isOpen && (
        <div class="menu" role="menu" aria-label={label} onKeyDown={onKeyDown}>
          {items.map((item) => (
            <button
              key={item.label}
              type="button"
              {...(item.isChosen === undefined
                ? { role: 'menuitem' }
                : { role: 'menuitemradio', 'aria-checked': item.isChosen })}
              disabled={item.isDisabled}
              onClick={() => {
                close();
                item.choose();
              }}
            >
              {item.icon}
              <span class="menu-text">
                {item.label}
                {item.sub && <small>{item.sub}</small>}
              </span>
              {item.isChosen && <Icon name="tick" />}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
