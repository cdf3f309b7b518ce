/** Sample calls of `planApply` and `updatePatch`, and of the options and plans that go with them. */
export default function addCalls({ api, call, one }) {
  const crds = [one('CustomResourceDefinition')];
  const options = {
    crds,
    fieldManager: 'us',
    adopt: ['helm'],
    ignore: ['spec.ports[*].name'],
    serverVersion: '1.37',
  };
  const labelled = (object, stage) => ({ ...object, metadata: { ...object.metadata, labels: { stage } } });

  function liveOf(object) {
    const live = api.applyDefaults(labelled(object, 'old'), { crds });
    const entry = (manager, operation, fieldsV1) => ({
      manager,
      operation,
      apiVersion: object.apiVersion,
      fieldsV1,
    });
    const managedFields = [
      entry('us', 'Apply', {
        'f:spec': { 'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:name': {} } } },
      }),
      entry('helm', 'Update', { 'f:metadata': { 'f:annotations': {} } }),
      entry('someone', 'Update', { 'f:metadata': { 'f:labels': { 'f:stage': {} } } }),
    ];
    return { ...live, metadata: { ...live.metadata, resourceVersion: '7', managedFields } };
  }

  for (const object of ['Service', 'NetworkPolicy', 'Secret', 'Probe'].map(one)) {
    const [desired, live] = [labelled(object, 'new'), liveOf(object)];
    call('planApply', [desired, live, options]);
    call('updatePatch', [live, api.planUpdate(desired, live, options).object]);
  }
  const [service, live] = [labelled(one('Service'), 'new'), liveOf(one('Service'))];
  call('planApply', [service, null, options]);
  call('planUpdate', [service, live, options]);
  call('formatPlan', [{ ...api.planApply(service, live, options), object: {} }]);
}
