import type { LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { language } from "../i18n";
import { IconButton } from "./buttons";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  act: () => void;
}

const GAP = 4;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The list is a popover, so the browser closes it, returns the focus and lifts it above any scroller. */
export function Menu({ icon, label, items }: { icon: LucideIcon; label: string; items: MenuItem[] }) {
  const anchor = useRef<HTMLSpanElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const [menu, button] = [list.current, anchor.current?.getBoundingClientRect()];
    if (!open || !menu || !button) return;
    menu.showPopover();
    const fitsBelow = button.bottom + menu.offsetHeight + 2 * GAP < innerHeight;
    menu.style.top = `${fitsBelow ? button.bottom + GAP : Math.max(GAP, button.top - menu.offsetHeight - GAP)}px`;
    const left = language.value.rtl ? button.right - menu.offsetWidth : button.left;
    menu.style.left = `${Math.max(GAP, Math.min(left, innerWidth - menu.offsetWidth - 2 * GAP))}px`;
    menu.querySelector("button")?.focus();
  }, [open]);

  function close() {
    anchor.current?.querySelector("button")?.focus();
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    const move = MOVES[event.key];
    if (move)
      buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + move) % buttons.length)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <span class="menu" ref={anchor}>
      <IconButton
        icon={icon}
        label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <div
          ref={list}
          popover="auto"
          role="menu"
          aria-label={label}
          onKeyDown={onKeyDown}
          onToggle={(event) => event.newState === "closed" && setOpen(false)}
        >
          {items.map(({ label, icon: Icon, act }) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              onClick={() => {
                close();
                act();
              }}
            >
              <Icon aria-hidden />
              <span>{label}</span>
            </button>
          ))}
        </div>
      )}
    </span>
  );
}
