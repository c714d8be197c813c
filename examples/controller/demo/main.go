// Demo runs a throwaway API server, the controller and a pretend provisioner
// until it is interrupted. Start it with make demo.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/fleetplan/fleetplan/examples/controller/demo/provisioner"
	"github.com/fleetplan/fleetplan/examples/controller/demo/server"
	"github.com/fleetplan/fleetplan/examples/controller/reconciler"
)

// welcome gives kubectl the flag and not $KUBECONFIG: a command that is pasted alone,
// or after the demo has ended, then fails instead of reaching another cluster.
const welcome = `The demo is running. In another terminal:

  export PATH="$PATH":%[1]q
  kubectl --kubeconfig=%[2]q apply -f %[3]q
  kubectl --kubeconfig=%[2]q get fleet
  kubectl --kubeconfig=%[2]q events
  curl -s http://%[4]s/metrics | grep ^fleetplan

Ctrl-C stops it and removes its data.
`

func main() {
	var level slog.LevelVar
	level.Set(slog.LevelWarn)
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: &level})))
	ctx, stop := signal.NotifyContext(context.Background(), server.StopSignals...)
	// A manager that is told to stop logs the end of its lease as an error.
	context.AfterFunc(ctx, func() { level.Set(slog.LevelError + 1) })
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	configDir, err := filepath.Abs("config")
	if err != nil {
		return err
	}
	api, err := server.Start(ctx, configDir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, api.Stop()) }()

	dir, err := os.MkdirTemp("", "fleetplan-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	if err := os.WriteFile(kubeconfig, api.Kubeconfig, 0o600); err != nil {
		return err
	}

	metrics, err := freeAddress()
	if err != nil {
		return err
	}
	fmt.Printf(welcome, os.Getenv("KUBEBUILDER_ASSETS"), kubeconfig, filepath.Join(configDir, "samples"), metrics)
	return runControllers(ctx, api, metrics)
}

func runControllers(ctx context.Context, api *server.Server, metricsAddress string) error {
	pools, err := reconciler.NewManager(ctx, api.Controller, reconciler.Options{Manager: ctrl.Options{
		LeaderElectionNamespace: "default",
		Metrics:                 metricsserver.Options{BindAddress: metricsAddress},
	}})
	if err != nil {
		return err
	}
	cloud, err := ctrl.NewManager(api.Admin, ctrl.Options{Scheme: api.Client.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	pretend := provisioner.Demo{Install: 10 * time.Second, Power: 3 * time.Second, Teardown: 3 * time.Second, FailureRate: 0.1}
	if err := pretend.SetupWithManager(cloud); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return pools.Start(ctx) })
	group.Go(func() error { return cloud.Start(ctx) })
	return group.Wait()
}

// freeAddress finds a loopback port that nothing listens on.
func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
