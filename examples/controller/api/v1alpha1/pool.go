package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Pool keeps clusters in stock and hands them to claims.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=fleet
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Size,type=integer,JSONPath=.spec.size
// +kubebuilder:printcolumn:name=Stock,type=integer,JSONPath=.status.size
// +kubebuilder:printcolumn:name=Standby,type=integer,JSONPath=.status.standby
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=.status.ready
// +kubebuilder:printcolumn:name=Progress,type=string,JSONPath=`.status.conditions[?(@.type=="Progressing")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec PoolSpec `json:"spec"`
	// +optional
	Status PoolStatus `json:"status,omitzero"`
}

// PoolSpec is the stock that is wanted, and the limits on getting there.
type PoolSpec struct {
	// Size is how many unclaimed clusters to keep.
	// +kubebuilder:validation:Minimum=0
	Size int32 `json:"size"`
	// RunningCount is how many of them to keep running. The others hibernate.
	// +kubebuilder:validation:Minimum=0
	RunningCount int32 `json:"runningCount,omitempty"`
	// MaxSize limits all the pool's clusters, claimed ones too. Absent is no limit.
	// +kubebuilder:validation:Minimum=0
	MaxSize *int32 `json:"maxSize,omitempty"`
	// MaxConcurrent limits the clusters that install or are being deleted. Absent is no limit.
	// +kubebuilder:validation:Minimum=0
	MaxConcurrent *int32 `json:"maxConcurrent,omitempty"`
	// Version is what new clusters are built from. Stock of another version is replaced.
	// +kubebuilder:validation:MaxLength=64
	Version string `json:"version,omitempty"`
	// ClaimLifetime is the lifetime of a claim that has none of its own. Absent is for ever.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be above zero, such as 90m or 8h"
	ClaimLifetime *metav1.Duration `json:"claimLifetime,omitempty"`
	// MaxAge is the age at which stock is replaced, as far as budgets allow. Absent is never.
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be above zero, such as 90m or 8h"
	MaxAge *metav1.Duration `json:"maxAge,omitempty"`
}

// PoolStatus is what the planners last saw, and what they must remember.
type PoolStatus struct {
	// Size is the whole stock, installing and broken clusters included.
	// +kubebuilder:default=0
	Size int32 `json:"size,omitempty"`
	// Standby is the stock that is installed but not running.
	// +kubebuilder:default=0
	Standby int32 `json:"standby,omitempty"`
	// Ready is the stock that a claim could have now.
	// +kubebuilder:default=0
	Ready int32 `json:"ready,omitempty"`
	// Memory belongs to the planners. Do not edit it.
	// +kubebuilder:validation:MaxLength=4096
	Memory string `json:"memory,omitempty"`
	// Conditions say whether the pool has capacity, is current, and is making progress.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// PoolList is a list of pools.
//
// +kubebuilder:object:root=true
type PoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Pool `json:"items"`
}
