/** A document with no origin has no storage or cookies, so it gets some that last as long as it does. */
export function installStorage(): void {
  for (const name of ["localStorage", "sessionStorage"]) {
    const methods = {
      getItem: (key: string) => (Object.hasOwn(items, key) ? String(items[key]) : null),
      setItem: (key: string, value: unknown) => void Reflect.set(items, key, String(value)),
      removeItem: (key: string) => void Reflect.deleteProperty(items, key),
      clear: () => void Object.keys(items).map(methods.removeItem),
      key: (index: number) => Object.keys(items)[index] ?? null,
      get length() {
        return Object.keys(items).length;
      },
    };
    const items: Record<string, unknown> = Object.create(methods);
    Object.defineProperty(window, name, { value: items, configurable: true });
  }
  Object.defineProperty(document, "cookie", { value: "", writable: true });
}
