---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleetplan-controller
rules:
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
- apiGroups:
  - fleet.example.com
  resources:
  - budgets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - fleet.example.com
  resources:
  - claims
  verbs:
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - fleet.example.com
  resources:
  - claims/status
  - pools/status
  verbs:
  - patch
- apiGroups:
  - fleet.example.com
  resources:
  - clusters
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - fleet.example.com
  resources:
  - pools
  verbs:
  - get
  - list
  - patch
  - watch
