# Budgets let one of two old nodes go, and one eviction. A third budget has a slip in its name.
formatVersion: 1
now: 2030-01-07T12:00:00Z
nodePools:
- {name: workers, expiry: {maxAge: 720h}, progress: {off: true}}
nodes:
- {name: a, nodePool: workers, created: -800h, joined: true, ready: true, workload: Busy}
- {name: b, nodePool: workers, created: -750h, joined: true, ready: true, workload: Busy}
placements:
- {name: web, policy: PickN, desired: 2}
bindings:
- {name: web-east, placement: web, cluster: east, placed: true, available: true}
- {name: web-west, placement: web, cluster: west, placed: true, available: true}
evictions:
- {name: drain-east, placement: web, cluster: east}
budgets:
- {name: one-at-a-time, guards: [NodePool/workers], maxUnavailable: 1}
- {name: web, guards: [Placement/web], minAvailable: 1}
- {name: logs, guards: [Placement/lgos], minAvailable: 1}
