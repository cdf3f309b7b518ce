import { cilium } from '../../../src/plugins/index.js';
import { ciliumObjects } from '../../support/cilium-clusters.js';
import { ciliumSide } from '../../support/cilium-oracle.js';
import { testPluginProperties } from '../../support/plugin-properties.js';

testPluginProperties(cilium(), ciliumObjects, ciliumSide);
