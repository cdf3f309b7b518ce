import { listAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import type { Fields } from '../../internal/data/values.js';
import { type KeepTest, type KindRow, keepIf } from './kind-row.js';

/** In SecurityContextConstraints, the volume type `*` includes `image` only on newer OpenShift servers. */
export function constraintsRow(): KindRow {
  return {
    kept: [{ path: 'volumes', decide: ifOnlyImageIsMissing, evenIfSet: true, inApply: 'restored' }],
    stampedForm: (desired, given) =>
      Array.isArray(desired.volumes)
        ? { ...desired, volumes: withoutImpliedImage(desired.volumes, given) }
        : desired,
  };
}

const ifOnlyImageIsMissing: KeepTest = ({ desired, live }, { given }) =>
  keepIf(isSame(withoutImpliedImage(desired, given), live));

function withoutImpliedImage(volumes: unknown, given: Fields): readonly unknown[] {
  const isNamed = listAt(given, 'volumes').includes('image');
  return listAt(volumes).filter((type) => isNamed || type !== 'image');
}
