# Bad objects beside a good pool, which has more creates than are worth listing.
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: good, namespace: builds, annotations: {fleetplan/serve-at-onec: 95%}}
spec: {size: 30, runningCount: 1, maxConcurrent: 25}
---
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: bad, namespace: builds}
spec: {size: three}
---
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: old, namespace: builds, deletionTimestamp: "2030-01-07T11:00:00Z", finalizers: [hive.openshift.io/clusters]}
spec: {size: 1}
---
apiVersion: hive.openshift.io/v1
kind: ClusterClaim
spec: {clusterPoolName: good}
---
apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
