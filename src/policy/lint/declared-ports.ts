import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { PodTemplate } from '../model/endpoints.js';
import { addToRanges, type Ranges } from '../model/ranges.js';
import type { Protocol } from '../model/types.js';

/** Finds the pods of a list that declare a port, as ranges of positions. */
export class DeclaredPorts {
  private readonly byName = new Map<string, number[]>();
  private readonly byNumber = new Map<string, Map<string, number[]>>();

  constructor(templates: readonly PodTemplate[]) {
    for (const [position, { ports }] of templates.entries()) {
      for (const { name, protocol, port } of ports) {
        addToRanges(this.byName, `${protocol} ${name}`, position);
        addToRanges(
          getOrCreate(this.byNumber, `${protocol} ${port}`, () => new Map<string, number[]>()),
          name,
          position,
        );
      }
    }
  }

  named(name: string, protocol: Protocol): Ranges {
    return this.byName.get(`${protocol} ${name}`) ?? NO_ITEMS;
  }

  /** By the name that they give it. */
  numbered(protocol: Protocol, port: number): ReadonlyMap<string, Ranges> {
    return this.byNumber.get(`${protocol} ${port}`) ?? new Map();
  }
}
