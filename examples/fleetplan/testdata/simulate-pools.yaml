# Two small pools, and a cluster that a simulation leaves out.
formatVersion: 1
pools:
- {name: ci, namespace: builds, size: 2, runningCount: 1, maxSize: 4}
- {name: gpu, namespace: builds, size: 0}
clusters:
- {name: old, namespace: builds, pool: builds/ci, installed: true, created: "2035-01-01T00:00:00Z"}
