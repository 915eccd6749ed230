/** All that a view shows is named after the "#", so an address works in a file as it does on a server. */

import { useEffect, useState } from "preact/hooks";
import type { Query } from "../listing.ts";

export interface Address {
  view: string;
  query: Query;
}

export function current(): Address {
  const [, view, search] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) as string[];
  return { view, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function href(view: string, query: Readonly<Record<string, string | number | undefined>> = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
  const search = `${new URLSearchParams(given)}`.replaceAll("%2F", "/");
  return `#/${view}${search && `?${search}`}`;
}

/** This view with other settings, from its first page. */
export function amended(changes: Readonly<Record<string, string | number | undefined>>): string {
  const { view, query } = current();
  return href(view, { ...query, page: undefined, ...changes });
}

export function go(address: string): void {
  location.hash = address;
}

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const update = (): void => setAddress(current());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return address;
}
