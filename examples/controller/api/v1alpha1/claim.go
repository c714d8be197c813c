package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Claim asks a pool for a cluster. When the claim ends, the cluster is deleted.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=fleet
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Pool,type=string,JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=.spec.cluster
// +kubebuilder:printcolumn:name=Pending,type=string,JSONPath=`.status.conditions[?(@.type=="Pending")].status`
// +kubebuilder:printcolumn:name=Running,type=string,JSONPath=`.status.conditions[?(@.type=="ClusterRunning")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Claim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ClaimSpec `json:"spec"`
	// +optional
	Status ClaimStatus `json:"status,omitzero"`
}

// ClaimSpec is the request, and the cluster that answers it.
type ClaimSpec struct {
	// Pool is the pool to ask.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Pool string `json:"pool"`
	// Lifetime is how long the claim may keep its cluster. Absent leaves that to the pool.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be above zero, such as 90m or 8h"
	Lifetime *metav1.Duration `json:"lifetime,omitempty"`
	// Cluster is filled in by the controller: leave it out. It is in the spec so
	// that one request can write both it and the finalizer.
	Cluster string `json:"cluster,omitempty"`
}

// ClaimStatus says whether the claim has been served.
type ClaimStatus struct {
	// Conditions show that the cluster is ready for use: Pending is False and ClusterRunning is True.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ClaimList is a list of claims.
//
// +kubebuilder:object:root=true
type ClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Claim `json:"items"`
}
