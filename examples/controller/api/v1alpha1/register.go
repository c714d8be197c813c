// Package v1alpha1 holds the custom resources of the example controller. Every
// link is a name in the object's own namespace.
//
// +kubebuilder:object:generate=true
// +groupName=fleet.example.com
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Finalizer keeps a deleted claim until its cluster is released, and a deleted
// pool until its clusters are gone.
const Finalizer = "fleet.example.com/release"

// GroupVersion is the API group and version of these resources.
var GroupVersion = schema.GroupVersion{Group: "fleet.example.com", Version: "v1alpha1"}

// AddToScheme registers the resources.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Pool{}, &PoolList{}, &Cluster{}, &ClusterList{}, &Claim{}, &ClaimList{}, &Budget{}, &BudgetList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
