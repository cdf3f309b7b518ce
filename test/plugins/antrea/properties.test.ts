import { antrea } from '../../../src/plugins/index.js';
import { antreaObjects } from '../../support/antrea-clusters.js';
import { antreaSide } from '../../support/antrea-oracle.js';
import { testPluginProperties } from '../../support/plugin-properties.js';

testPluginProperties(antrea(), antreaObjects, antreaSide);
