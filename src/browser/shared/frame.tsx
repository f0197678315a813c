import type { ComponentChildren, JSX } from 'preact';
import { Button } from './controls.tsx';
import { Icon } from './icon.tsx';

export function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

/** The bar at the top of both pages. */
export function TopBar({ page, children }: { page: string; children: ComponentChildren }): JSX.Element {
  return (
    <header class="top-bar">
      <h1>
        <span class="logo">
          <Icon name="aim" />
        </span>
        Deskhand <span class="dim">{page}</span>
      </h1>
      {children}
      <Button icon="theme" look="quiet" label="Light or dark" repeats onPress={switchTheme} />
    </header>
  );
}
