import { getOrCreate } from '../../internal/data/collections.js';

/** Values by namespace and name. A look-up builds no key, which would cost more than the look-up itself. */
export class NameMap<T> {
  private readonly byNamespace = new Map<string, Map<string, T>>();

  get(namespace: string, name: string): T | undefined {
    return this.byNamespace.get(namespace)?.get(name);
  }

  set(namespace: string, name: string, value: T): void {
    getOrCreate(this.byNamespace, namespace, () => new Map<string, T>()).set(name, value);
  }
}
