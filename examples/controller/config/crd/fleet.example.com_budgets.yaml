---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: budgets.fleet.example.com
spec:
  group: fleet.example.com
  names:
    categories:
    - fleet
    kind: Budget
    listKind: BudgetList
    plural: budgets
    singular: budget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pool
      name: Pool
      type: string
    - jsonPath: .spec.minAvailable
      name: Min-Available
      type: string
    - jsonPath: .spec.maxUnavailable
      name: Max-Unavailable
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Budget limits how fast a pool's aged or stale stock is replaced. It has no
          status: what it holds back shows as events on the pool and its clusters.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: |-
              BudgetSpec sets one of two limits, each a number or a percentage such as 25%.
              A budget with neither, with both, or with an unreadable one allows nothing.
            properties:
              maxUnavailable:
                anyOf:
                - type: integer
                - type: string
                description: MaxUnavailable is how much of the stock may be unavailable.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be from 0 to 100000, or a percentage
                  rule: type(self) == string || self >= 0 && self <= 100000
              minAvailable:
                anyOf:
                - type: integer
                - type: string
                description: MinAvailable is how much of the stock must stay available.
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be from 0 to 100000, or a percentage
                  rule: type(self) == string || self >= 0 && self <= 100000
              pool:
                description: Pool is the pool that it guards.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9.-]+$
                type: string
                x-kubernetes-validations:
                - message: cannot be changed
                  rule: self == oldSelf
            required:
            - pool
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.pool
    served: true
    storage: true
    subresources: {}
