# Four clusters in stock, two of them running. Each is replaced after three minutes.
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
  maxAge: 3m
---
# Three of the four must stay available while that happens.
apiVersion: fleet.example.com/v1alpha1
kind: Budget
metadata:
  name: ci
spec:
  pool: ci
  minAvailable: 3
---
# This claim gets the first running cluster. Both are deleted two minutes later.
apiVersion: fleet.example.com/v1alpha1
kind: Claim
metadata:
  name: build-1
spec:
  pool: ci
  lifetime: 2m
