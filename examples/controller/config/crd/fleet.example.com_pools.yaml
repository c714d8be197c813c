---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: pools.fleet.example.com
spec:
  group: fleet.example.com
  names:
    categories:
    - fleet
    kind: Pool
    listKind: PoolList
    plural: pools
    singular: pool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.size
      name: Size
      type: integer
    - jsonPath: .status.size
      name: Stock
      type: integer
    - jsonPath: .status.standby
      name: Standby
      type: integer
    - jsonPath: .status.ready
      name: Ready
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Progressing")].reason
      name: Progress
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Pool keeps clusters in stock and hands them to claims.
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
            description: PoolSpec is the stock that is wanted, and the limits on getting
              there.
            properties:
              claimLifetime:
                description: ClaimLifetime is the lifetime of a claim that has none
                  of its own. Absent is for ever.
                type: string
                x-kubernetes-validations:
                - message: must be above zero, such as 90m or 8h
                  rule: duration(self) > duration('0s')
              maxAge:
                description: MaxAge is the age at which stock is replaced, as far
                  as budgets allow. Absent is never.
                type: string
                x-kubernetes-validations:
                - message: must be above zero, such as 90m or 8h
                  rule: duration(self) > duration('0s')
              maxConcurrent:
                description: MaxConcurrent limits the clusters that install or are
                  being deleted. Absent is no limit.
                format: int32
                minimum: 0
                type: integer
              maxSize:
                description: MaxSize limits all the pool's clusters, claimed ones
                  too. Absent is no limit.
                format: int32
                minimum: 0
                type: integer
              runningCount:
                description: RunningCount is how many of them to keep running. The
                  others hibernate.
                format: int32
                minimum: 0
                type: integer
              size:
                description: Size is how many unclaimed clusters to keep.
                format: int32
                minimum: 0
                type: integer
              version:
                description: Version is what new clusters are built from. Stock of
                  another version is replaced.
                maxLength: 64
                type: string
            required:
            - size
            type: object
          status:
            description: PoolStatus is what the planners last saw, and what they must
              remember.
            properties:
              conditions:
                description: Conditions say whether the pool has capacity, is current,
                  and is making progress.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              memory:
                description: Memory belongs to the planners. Do not edit it.
                maxLength: 4096
                type: string
              ready:
                default: 0
                description: Ready is the stock that a claim could have now.
                format: int32
                type: integer
              size:
                default: 0
                description: Size is the whole stock, installing and broken clusters
                  included.
                format: int32
                type: integer
              standby:
                default: 0
                description: Standby is the stock that is installed but not running.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
