---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusters.fleet.example.com
spec:
  group: fleet.example.com
  names:
    categories:
    - fleet
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pool
      name: Pool
      type: string
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .spec.power
      name: Wanted
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .spec.claim
      name: Claim
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Cluster is one cluster of a pool. The pool controller writes its spec, and
          whatever builds clusters writes its status.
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
            description: ClusterSpec is what the pool controller decided about a cluster.
            properties:
              claim:
                description: Claim is the claim that has it. Absent means that it
                  is in stock.
                type: string
              claimedAt:
                description: ClaimedAt is when it was handed over.
                format: date-time
                type: string
              pool:
                description: Pool is the pool that made it.
                maxLength: 253
                minLength: 1
                pattern: ^[a-z0-9.-]+$
                type: string
                x-kubernetes-validations:
                - message: cannot be changed
                  rule: self == oldSelf
              power:
                description: Power is the state that it should be in once installed.
                enum:
                - Running
                - Hibernating
                type: string
              released:
                description: Released marks it for removal, claimed or not.
                type: boolean
              version:
                description: Version is what it is built from.
                type: string
            required:
            - pool
            - power
            type: object
          status:
            description: ClusterStatus is what the provisioner reports.
            properties:
              installedAt:
                description: InstalledAt is when its install ended well. Absent means
                  that it has not.
                format: date-time
                type: string
              message:
                description: Message is why its install failed, in the cloud's words.
                type: string
              since:
                description: Since is when it entered that state.
                format: date-time
                type: string
              state:
                description: State is where the cluster is in its life. Absent means
                  that its install has not begun.
                enum:
                - Installing
                - Failed
                - Running
                - Stopping
                - Hibernating
                - Resuming
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.pool
    served: true
    storage: true
    subresources:
      status: {}
