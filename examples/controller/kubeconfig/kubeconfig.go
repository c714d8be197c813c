// Package kubeconfig finds the API server that a program was told to use.
package kubeconfig

import (
	"errors"
	"flag"
	"fmt"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// AddFlags adds -kubeconfig and -in-cluster. Once the flags are parsed, load calls [Load] with them.
func AddFlags(flags *flag.FlagSet) (load func() (*rest.Config, error)) {
	file := flags.String("kubeconfig", "", "`file` that names the API server")
	inCluster := flags.Bool("in-cluster", false, "use the pod's service account instead of -kubeconfig")
	return func() (*rest.Config, error) { return Load(*file, *inCluster) }
}

// Load reads the named file, or the pod's service account. It has no fallback, so that
// a program that deletes clusters never starts against whichever server is at hand.
func Load(kubeconfig string, inCluster bool) (*rest.Config, error) {
	if inCluster == (kubeconfig != "") {
		return nil, errors.New("give either -kubeconfig or -in-cluster")
	}
	if inCluster {
		return rest.InClusterConfig()
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("%s names no server", kubeconfig)
	}
	return config, err
}
