# One cluster outgrows its size, and another waits to shrink.
formatVersion: 1
now: 2030-01-07T12:00:00Z
sizing:
  name: cluster
  decreaseDelay: 10m
  sizes:
  - {name: small, from: 0, to: 10, settings: {memory: 4GiB, burst: "on"}}
  - {name: large, from: 11, settings: {memory: 16GiB}}
clusters:
- name: shop
  conditions: [{type: ClusterSizeComputed, status: "True", reason: small, lastTransitionTime: -24h}]
  sizing: {published: small, nodeCount: 37, settings: {memory: 4GiB, burst: "on"}}
- name: blog
  conditions: [{type: ClusterSizeComputed, status: "True", reason: large, lastTransitionTime: -5m}]
  sizing: {published: large, nodeCount: 3, scheduled: true, settings: {memory: 16GiB}}
