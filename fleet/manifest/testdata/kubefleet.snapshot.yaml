formatVersion: 1
placements:
- {name: web, policy: PickN, desired: 0, memory: kept}
- {name: logs}
bindings:
- {name: serving, placement: web, cluster: east, placed: true, available: true}
- {name: changed-since, placement: web, cluster: west, placed: true}
- {name: at-work, placement: web, cluster: north}
- {name: failed, placement: web, cluster: south, placed: true, failed: true, reportOnly: true}
evictions:
- {name: refused, placement: web, cluster: moon, conditions: [{type: Valid, status: "False"}]}
- {name: edited-since, placement: web, cluster: east, conditions: [{type: Executed, status: "False"}]}
budgets:
- {name: web, guards: [Placement/web], maxUnavailable: 25%}
- {name: logs, guards: [Placement/logs], minAvailable: 1}
