import { calico } from '../../../src/plugins/index.js';
import { calicoObjects } from '../../support/calico-clusters.js';
import { calicoSide } from '../../support/calico-oracle.js';
import { testPluginProperties } from '../../support/plugin-properties.js';

testPluginProperties(calico(), calicoObjects, calicoSide);
