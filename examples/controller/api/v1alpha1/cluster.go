package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Cluster is one cluster of a pool. The pool controller writes its spec, and
// whatever builds clusters writes its status.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=fleet
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Pool,type=string,JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=.spec.version
// +kubebuilder:printcolumn:name=Wanted,type=string,JSONPath=.spec.power
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=.status.state
// +kubebuilder:printcolumn:name=Claim,type=string,JSONPath=.spec.claim
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec ClusterSpec `json:"spec"`
	// +optional
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterSpec is what the pool controller decided about a cluster.
type ClusterSpec struct {
	// Pool is the pool that made it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Pool string `json:"pool"`
	// Version is what it is built from.
	Version string `json:"version,omitempty"`
	// Power is the state that it should be in once installed.
	// +kubebuilder:validation:Enum=Running;Hibernating
	Power State `json:"power"`
	// Claim is the claim that has it. Absent means that it is in stock.
	Claim string `json:"claim,omitempty"`
	// ClaimedAt is when it was handed over.
	// +optional
	ClaimedAt metav1.Time `json:"claimedAt,omitzero"`
	// Released marks it for removal, claimed or not.
	Released bool `json:"released,omitempty"`
}

// State is where a cluster is in its life.
type State string

// A cluster begins as Installing. Failed is final, and the rest are installed.
const (
	Installing  State = "Installing"
	Failed      State = "Failed"
	Running     State = "Running"
	Stopping    State = "Stopping"
	Hibernating State = "Hibernating"
	Resuming    State = "Resuming"
)

// ClusterStatus is what the provisioner reports.
type ClusterStatus struct {
	// State is where the cluster is in its life. Absent means that its install has not begun.
	// +kubebuilder:validation:Enum=Installing;Failed;Running;Stopping;Hibernating;Resuming
	State State `json:"state,omitempty"`
	// Since is when it entered that state.
	// +optional
	Since metav1.Time `json:"since,omitzero"`
	// InstalledAt is when its install ended well. Absent means that it has not.
	// +optional
	InstalledAt metav1.Time `json:"installedAt,omitzero"`
	// Message is why its install failed, in the cloud's words.
	Message string `json:"message,omitempty"`
}

// ClusterList is a list of clusters.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Cluster `json:"items"`
}
