# A made-up Hive pool, with its clusters and claims. Change a number and plan it again:
#
#   go run ./examples/fleetplan plan examples/fleetplan/example/hive.yaml
#
# The pool keeps two clusters in stock, one of them running, and may have four in all.
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: dev, namespace: builds}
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
metadata: {name: dev-birch, namespace: dev-birch, creationTimestamp: "2025-01-06T06:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: dev}
  installed: true
  powerState: Running
status: {powerState: Running}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {name: dev-cedar, namespace: dev-cedar, creationTimestamp: "2025-01-06T07:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: dev}
  installed: true
  powerState: Hibernating
status: {powerState: Hibernating}
---
# The nightly build has held its cluster for more than the four hours that it may.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {name: dev-alder, namespace: dev-alder, creationTimestamp: "2025-01-05T22:00:00Z"}
spec:
  clusterPoolRef: {namespace: builds, poolName: dev, claimName: nightly}
  installed: true
  powerState: Running
status: {powerState: Running}
---
apiVersion: hive.openshift.io/v1
kind: ClusterClaim
metadata: {name: nightly, namespace: builds, creationTimestamp: "2025-01-06T07:00:00Z"}
spec: {clusterPoolName: dev, namespace: dev-alder}
status:
  conditions:
  - {type: Pending, status: "False", reason: ClusterClaimed, lastTransitionTime: "2025-01-06T07:00:00Z"}
---
# A pull request has just asked for one.
apiVersion: hive.openshift.io/v1
kind: ClusterClaim
metadata: {name: pr-42, namespace: builds}
spec: {clusterPoolName: dev}
