# Every fact that is read from KubeFleet's objects. kubefleet.snapshot.yaml says what each becomes.
apiVersion: placement.kubernetes-fleet.io/v1
kind: ClusterResourcePlacementList
items:
- metadata: {name: web, annotations: {fleetplan/memory: kept}}
  spec: {policy: {placementType: PickN, numberOfClusters: 0}}
- metadata: {name: logs}
  spec: {policy: {numberOfClusters: 2}}
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourceBindingList
items:
- metadata: {name: serving, generation: 2, labels: &web {kubernetes-fleet.io/parent-CRP: web}}
  spec: {state: Bound, targetCluster: east}
  status: {conditions: [{type: Available, status: "True", observedGeneration: 2}]}
- metadata: {name: changed-since, generation: 2, labels: *web, annotations: {kubernetes-fleet.io/previous-binding-state: Bound}}
  spec: {state: Unscheduled, targetCluster: west}
  status: {conditions: [{type: Available, status: "True", observedGeneration: 1}]}
- metadata: {name: at-work, labels: *web}
  spec: {state: Scheduled, targetCluster: north}
  status: {conditions: [{type: Applied, status: "False", reason: ApplyPending}, {type: RolloutStarted, status: "False"}]}
- metadata: {name: failed, labels: *web}
  spec: {state: Bound, targetCluster: south}
  status: {conditions: [{type: Available, status: "False", reason: NotAllWorkAreAvailable}, {type: DiffReported, status: Unknown}]}
---
apiVersion: placement.kubernetes-fleet.io/v1beta1
kind: ClusterResourcePlacementEvictionList
items:
- metadata: {name: refused, generation: 1}
  spec: {placementName: web, clusterName: moon}
  status: {conditions: [{type: Valid, status: "False", observedGeneration: 1}]}
- metadata: {name: edited-since, generation: 2}
  spec: {placementName: web, clusterName: east}
  status: {conditions: [{type: Valid, status: "False", observedGeneration: 1}, {type: Executed, status: "False", observedGeneration: 1}]}
---
apiVersion: placement.kubernetes-fleet.io/v1alpha1
kind: ClusterResourcePlacementDisruptionBudgetList
items:
- metadata: {name: web, namespace: stamped-by-a-tool}
  spec: {maxUnavailable: 25%}
- metadata: {name: logs}
  spec: {minAvailable: 1}
