const KEY = 'sessile.theme';
const { dataset } = document.documentElement;

/** The reader's choice holds on the playground and the lessons alike. Until there is one, the system's does. */
export function restoreTheme(): void {
  try {
    dataset['theme'] = localStorage.getItem(KEY) ?? '';
  } catch {
    // Storage is blocked, so there is no choice to restore.
  }
}

export function toggleTheme(): void {
  const isDark = dataset['theme'] ? dataset['theme'] === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset['theme'] = isDark ? 'light' : 'dark';
  try {
    localStorage.setItem(KEY, dataset['theme']);
  } catch {
    // The choice then lasts for this visit.
  }
}
