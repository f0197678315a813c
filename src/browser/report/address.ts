import { useLayoutEffect, useState } from 'preact/hooks';

/** The part of the address after "#", which Back and a pasted link change too. `onArrive` is told of those. */
export function useAddress(onArrive: () => void): [string, (id: string) => void] {
  const [id, setId] = useState(location.hash.slice(1));
  useLayoutEffect(() => {
    const follow = (): void => {
      setId(location.hash.slice(1));
      onArrive();
    };
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const go = (next: string): void => {
    if (location.hash !== `#${next}`) history.pushState(null, '', `#${next}`);
    setId(next);
  };
  return [id, go];
}

/** Whatever has brought a test on screen, the address names that one. */
export function useAddressOf(shown: string): void {
  useLayoutEffect(() => {
    if (location.hash.slice(1) !== shown) history.replaceState(null, '', `#${shown}`);
  });
}
