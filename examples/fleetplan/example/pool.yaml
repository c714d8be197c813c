# A made-up Hive pool, sized by guesswork, to try simulate and tune on.
apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata:
  name: ci
  namespace: builds
spec:
  size: 8
  runningCount: 8
  maxSize: 24
  maxConcurrent: 10
  platform:
    aws:
      region: us-east-1
