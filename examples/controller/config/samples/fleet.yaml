# Four clusters in stock, two of them running. Each is due for replacement after a minute.
apiVersion: fleet.example.com/v1alpha1
kind: Pool
metadata:
  name: ci
spec:
  size: 4
  runningCount: 2
  maxSize: 8
  maxConcurrent: 3
  version: "1.34"
  maxAge: 1m
---
# All four must stay available, so the replacements are held back, and an event
# says so. Change this to 3, and they go ahead one at a time.
apiVersion: fleet.example.com/v1alpha1
kind: Budget
metadata:
  name: ci
spec:
  pool: ci
  minAvailable: 4
---
# This claim gets the first running cluster. Both are deleted two minutes later.
apiVersion: fleet.example.com/v1alpha1
kind: Claim
metadata:
  name: build-1
spec:
  pool: ci
  lifetime: 2m
