package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Budget limits how fast a pool's aged or stale stock is replaced. It has no
// status: what it holds back shows as events on the pool and its clusters.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=fleet
// +kubebuilder:selectablefield:JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Pool,type=string,JSONPath=.spec.pool
// +kubebuilder:printcolumn:name=Min-Available,type=string,JSONPath=.spec.minAvailable
// +kubebuilder:printcolumn:name=Max-Unavailable,type=string,JSONPath=.spec.maxUnavailable
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Budget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec BudgetSpec `json:"spec"`
}

// BudgetSpec sets one of two limits, each a number or a percentage such as 25%.
// A budget with neither, with both, or with an unreadable one allows nothing.
type BudgetSpec struct {
	// Pool is the pool that it guards.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed"
	Pool string `json:"pool"`
	// MinAvailable is how much of the stock must stay available.
	// +kubebuilder:validation:XValidation:rule="type(self) == string || self >= 0 && self <= 100000",message="must be from 0 to 100000, or a percentage"
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
	// MaxUnavailable is how much of the stock may be unavailable.
	// +kubebuilder:validation:XValidation:rule="type(self) == string || self >= 0 && self <= 100000",message="must be from 0 to 100000, or a percentage"
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// BudgetList is a list of budgets.
//
// +kubebuilder:object:root=true
type BudgetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Budget `json:"items"`
}
