# A made-up Hive pool on the Monday of 7 January 2030. Try:
#
#   fleetplan plan --now 2030-01-07T12:00:00Z ci-pool.yaml
#
# The pool keeps two clusters in stock, one of them running, and may have four in all.
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: ci, namespace: builds, creationTimestamp: "2030-01-01T09:00:00Z"}
spec:
  size: 2
  runningCount: 1
  maxSize: 4
  claimLifetime: {default: 4h}
  platform: {aws: {region: us-east-1}}
status:
  size: 2
  standby: 1
  ready: 1
  conditions:
  - {type: CapacityAvailable, status: "True", reason: Available}
  - {type: AllClustersCurrent, status: "True", reason: ClusterDeploymentsCurrent}
---
# The stock: one cluster runs, and one sleeps.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {name: ci-birch, namespace: ci-birch, creationTimestamp: "2030-01-07T06:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: ci}
  installed: true
  powerState: Running
status: {powerState: Running}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {name: ci-cedar, namespace: ci-cedar, creationTimestamp: "2030-01-07T07:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: ci}
  installed: true
  powerState: Hibernating
status: {powerState: Hibernating}
---
# The nightly build has held its cluster for more than the four hours that it may.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {name: ci-alder, namespace: ci-alder, creationTimestamp: "2030-01-06T22:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: ci, claimName: nightly}
  installed: true
  powerState: Running
status: {powerState: Running}
---
apiVersion: hive.openshift.io/v1
kind: ClusterClaim
metadata: {name: nightly, namespace: builds, creationTimestamp: "2030-01-07T07:00:00Z"}
spec: {clusterPoolName: ci, namespace: ci-alder}
status:
  conditions:
  - {type: Pending, status: "False", reason: ClusterClaimed, lastTransitionTime: "2030-01-07T07:00:00Z"}
---
# A pull request has just asked for one.
apiVersion: hive.openshift.io/v1
kind: ClusterClaim
metadata: {name: pr-42, namespace: builds, creationTimestamp: "2030-01-07T11:59:00Z"}
spec: {clusterPoolName: ci}
