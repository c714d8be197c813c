// Controller keeps pools of clusters and hands them to claims, with fleetplan
// making every decision. It is an example to copy: see docs/embedding.md.
package main

import (
	"flag"
	"fmt"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/fleetplan/fleetplan/examples/controller/kubeconfig"
	"github.com/fleetplan/fleetplan/examples/controller/reconciler"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "controller:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("controller", flag.ExitOnError)
	loadConfig := kubeconfig.AddFlags(flags)
	namespace := flags.String("namespace", "default", "namespace of the pools to reconcile, and of the lease")
	metrics := flags.String("metrics-address", "127.0.0.1:8080", "`address` that serves metrics, or 0 for none")
	var level slog.Level
	flags.TextVar(&level, "log-level", level, "`level` of logging: DEBUG shows every write")
	if err := flags.Parse(args); err != nil {
		return err
	}
	config, err := loadConfig()
	if err != nil {
		return err
	}
	config.QPS = -1 // The server's priority and fairness sets the pace.
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})))

	ctx := ctrl.SetupSignalHandler()
	var options reconciler.Options
	options.Manager.Cache.DefaultNamespaces = map[string]cache.Config{*namespace: {}}
	options.Manager.LeaderElectionNamespace = *namespace
	options.Manager.Metrics.BindAddress = *metrics
	mgr, err := reconciler.NewManager(ctx, config, options)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
