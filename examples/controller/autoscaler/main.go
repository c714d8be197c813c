// Autoscaler makes the ClusterPools of an unchanged Hive follow demand. It sets
// their size and running count, and Hive does the rest. See docs/autoscaler.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	_ "time/tzdata" // Schedules name time zones, and an image may have no database of them.

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/fleetplan/fleetplan/examples/controller/kubeconfig"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "autoscaler:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("autoscaler", flag.ExitOnError)
	loadConfig := kubeconfig.AddFlags(flags)
	namespace := flags.String("namespace", "default", "namespace of the pools")
	dryRun := flags.Bool("dry-run", false, "log the numbers, and write nothing")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		// Flags after it would be passed over, and one of them may be -dry-run.
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	config, err := loadConfig()
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	ctrl.SetLogger(logr.FromSlogHandler(log.Handler()))
	return serve(ctrl.SetupSignalHandler(), config, *namespace, newAutoscaler(log, *dryRun), ctrl.Options{})
}

// serve steers the pools of a namespace until the context ends.
func serve(ctx context.Context, config *rest.Config, namespace string, a *autoscaler, options ctrl.Options) error {
	options.Cache.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	options.Client = client.Options{Cache: &client.CacheOptions{Unstructured: true}, FieldOwner: fieldManager}
	options.Metrics.BindAddress = "0"
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return err
	}
	err = mgr.GetFieldIndexer().IndexField(ctx, hiveObject(claimKind), poolNameField, func(claim client.Object) []string {
		return []string{poolNameOf(claim)}
	})
	if err != nil {
		return fmt.Errorf("looking for ClusterClaims (is Hive installed?): %w", err)
	}
	a.client = mgr.GetClient()
	toPool := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, claim client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: claim.GetNamespace(), Name: poolNameOf(claim)}}}
	})
	if err := ctrl.NewControllerManagedBy(mgr).For(hiveObject(poolKind)).Watches(hiveObject(claimKind), toPool).Complete(a); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func poolNameOf(claim client.Object) string {
	name, _, _ := unstructured.NestedString(claim.(*unstructured.Unstructured).Object, "spec", "clusterPoolName")
	return name
}
