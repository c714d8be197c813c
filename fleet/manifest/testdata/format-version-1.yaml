# Every field of format version 1. This file is frozen: every later release must
# read all of it. A new field belongs in a new file.
formatVersion: 1
now: 2030-01-07T12:00:00Z
pools:
- name: ci
  namespace: builds
  uid: 6f1c
  revision: "17"
  created: 2030-01-01T09:00:00Z
  conditions:
  - {type: CapacityAvailable, status: "True", reason: Available, message: there is room, lastTransitionTime: 2030-01-01T09:00:01.5Z}
  size: 3
  runningCount: 1
  maxSize: 10
  maxConcurrent: 0
  handover: WhenInstalled
  version: "4.20"
  resumeTimeout: 20m
  claimLifetime: 4h
  maxClaimLifetime: 8h
  inventory: [east, west]
  namespacePerCluster: true
  expiry: {maxAge: 168h, spread: 12h, forceAfter: 48h}
  surge: 2
  serveAtOnce: 95%
  schedules:
  - during: {cron: 0 8 * * 1-5, duration: 10h, zone: Europe/Berlin}
    size: 6
    runningCount: 2
  installTime: 50m
  resumeTime: 5m
  backoff: {after: 2, initial: 1m, max: 1h}
  quota: builds/vcpus
  weight: 24
  progress:
    convention: Proposal
    stalledAt: 50
    thresholds: {missing: 1m, quota: 2m, capacity: 3m, controller: 4m, other: 5m, unexplained: 6m}
  controllerError: MissingDependencies
  finalizer: true
  counts: {size: 3, standby: 2, ready: 1}
  memory: what a pool remembered
- name: metal
  namespace: builds
  deleted: 2030-01-07T11:00:00Z
  invalid:
  - {field: spec.size, cause: is not a whole number, remedy: write it in digits}
  size: 0
  cannotHibernate: true
clusters:
- name: ci-a
  namespace: ci-a
  pool: builds/ci
  claim: builds/job
  claimedAt: 2030-01-07T08:00:00Z
  released: true
  version: "4.19"
  slot: east
  weight: 16
  installed: true
  installedAt: 2030-01-07T07:00:00Z
  power: Running
  observedPower: WaitingForNodes
  resumingSince: 2030-01-07T08:01:00Z
  runningSince: 2030-01-07T08:05:00Z
  sleepAfter: 2h
- name: ci-b
  namespace: ci-b
  pool: builds/ci
  installStopped: true
  failure: {class: Quota, pattern: LimitExceeded, at: 2030-01-07T09:00:00Z}
- name: shop
  sizing:
    published: small
    settings: {memory: 4GiB}
    scheduled: true
    override: large
    byLoad: true
    recommended: small
    nodeCount: 0
    apiServerUp: true
    paused: true
    pausedUntil: 2030-01-08T00:00:00Z
claims:
- name: job
  namespace: builds
  pool: builds/ci
  cluster: ci-a/ci-a
  lifetime: 1h30m
  finalizer: true
  priority: -1
  patience: 15m
  fallbacks: [builds/metal]
slots:
- {name: east, namespace: builds, outcome: Succeeded, usedAt: 2030-01-07T07:00:00Z}
quotas:
- {name: vcpus, namespace: builds, limit: 240}
nodePools:
- name: workers
  cluster: shop
  replicas: 3
  autoscaling: {min: 1, max: 9}
  observedReplicas: 2
  expiry: {maxAge: 720h}
  idleDelay: 0s
  progress: {"off": true}
  upgrading: true
  controllerError: ValidMachineConfig
  memory: what a node pool remembered
nodes:
- name: worker-1
  nodePool: workers
  joined: true
  ready: true
  readySince: 2030-01-06T12:00:00Z
  downSince: 2030-01-06T11:00:00Z
  terminating: true
  failure: {class: Other}
  maxAge: 24h
  workload: Idle
  idleSince: 2030-01-07T11:30:00Z
  protected: true
  protectedUntil: 2030-01-07T13:00:00Z
  neverExpire: true
placements:
- {name: web, policy: PickN, desired: 3, memory: what a placement remembered}
bindings:
- {name: web-shop, placement: web, cluster: shop, placed: true, available: true, failed: true, reportOnly: true}
evictions:
- {name: drain, placement: web, cluster: shop, waitUntil: 2030-01-07T18:00:00Z}
budgets:
- name: gentle
  guards: [NodePool/workers, Pool/builds/ci]
  maxUnavailable: 25%
  rate: {count: 5, per: 1h}
  reasons: [Expired, Empty, Stale]
  during: [{cron: "@daily", duration: 6h}]
  except: [{cron: 0 0 * * 0, duration: 24h, zone: America/New_York}]
- {name: web, guards: [Placement/web], minAvailable: 2, unhealthy: AlwaysAllow}
sizing:
  name: cluster
  sizes:
  - {name: small, from: 0, to: 10, settings: {memory: 4GiB}}
  - {name: large, from: 11}
  increaseDelay: 30s
  decreaseDelay: 10m
  rate: {count: 5, per: 10m}
  exclusive: [memory]
scope: [Pool/builds/ci, Placement/web]
pending:
- action:
    kind: Create
    object: Cluster/ci-c/ci-c
    reason: {code: BelowSize, have: 2, want: 3, duration: 1m, subject: ci}
    after: [0]
    pool: Pool/builds/ci
    power: Hibernating
    version: "4.20"
    slot: west
    weight: 24
  expires: 2030-01-07T12:02:00Z
- action: {kind: Assign, object: Claim/builds/job, uid: 9d2e, revision: "21", cluster: Cluster/ci-a/ci-a}
  earlier: ["20"]
  expires: 2030-01-07T12:02:00Z
- {action: {kind: Bind, object: Cluster/ci-a/ci-a, claim: Claim/builds/job}, expires: 2030-01-07T12:02:00Z}
- {action: {kind: SetSize, object: Cluster/shop, size: large}, expires: 2030-01-07T12:02:00Z}
- {action: {kind: Configure, object: Cluster/shop, set: {cpu: "2"}, remove: [memory]}, expires: 2030-01-07T12:02:00Z}
- {action: {kind: SetCounts, object: Pool/builds/ci, counts: {size: 1, standby: 0, ready: 0}}, expires: 2030-01-07T12:02:00Z}
- {action: {kind: SetCondition, object: Eviction/drain, condition: {type: Valid, status: "True"}}, expires: 2030-01-07T12:02:00Z}
- {action: {kind: Remember, object: Placement/web, memory: what it will remember}, expires: 2030-01-07T12:02:00Z}
