package e2e

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/controller"
)

// fault is what befalls one write on its way to the server.
type fault string

const (
	none       fault = ""
	conflict   fault = "conflict"    // it is refused
	lost       fault = "lost"        // it times out and never lands
	unanswered fault = "unanswered"  // it lands, and the connection breaks
	retryAfter fault = "retry-after" // it lands, and a server error asks for a retry
	late       fault = "late"        // it times out, and lands afterwards
	crash      fault = "crash"       // neither it nor any later write is sent
)

const lateBy = 300 * time.Millisecond

// write is a request that is not a read.
type write struct {
	reconcile          types.UID // empty for an event
	method, path, body string
	fault              fault
}

func (w write) creates() bool {
	return w.method == http.MethodPost && strings.HasSuffix(w.path, "/clusters")
}

func (w write) binds() bool { return strings.Contains(w.body, `"claimedAt"`) }

// network lies between one replica and the API server. The zero network only keeps a log.
type network struct {
	// lag, if set, is how long the watch on a resource such as "claims" holds data back.
	lag func(resource string) time.Duration
	// choose, if set, picks the fault of a reconcile's write, given the writes before it.
	choose func(w write, earlier []write) fault
	// frozen, while true, stops all watches.
	frozen atomic.Bool
	// inFlight counts the writes that may yet land.
	inFlight atomic.Int32

	mu      sync.Mutex
	writes  []write
	crashed bool
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func (n *network) around(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		if req.Method != http.MethodGet {
			return n.send(req, next)
		}
		resp, err := next.RoundTrip(req)
		if err == nil && req.URL.Query().Has("watch") {
			resp.Body = n.delay(resp.Body, path.Base(req.URL.Path))
		}
		return resp, err
	})
}

func (n *network) sent() []write {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.writes)
}

// planned returns the writes of reconciles, without the events.
func (n *network) planned() []write {
	return slices.DeleteFunc(n.sent(), func(w write) bool { return w.reconcile == "" })
}

func (n *network) hasCrashed() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.crashed
}

// drain waits until no write can land any more.
func (n *network) drain() {
	for n.inFlight.Load() > 0 {
		time.Sleep(10 * time.Millisecond)
	}
}

func (n *network) admit(w write) fault {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.crashed {
		return crash
	}
	if n.choose != nil && w.reconcile != "" {
		w.fault = n.choose(w, n.writes)
	}
	n.crashed = w.fault == crash
	n.writes = append(n.writes, w)
	return w.fault
}

func (n *network) send(req *http.Request, next http.RoundTripper) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	if err = errors.Join(err, req.Body.Close()); err != nil {
		return nil, err
	}
	// A write that has left is not called back when its sender stops.
	req = req.Clone(context.WithoutCancel(req.Context()))
	req.Body = io.NopCloser(bytes.NewReader(body))
	land := func() {
		if resp, err := next.RoundTrip(req); err == nil {
			_ = resp.Body.Close()
		}
	}

	n.inFlight.Add(1)
	f := n.admit(write{reconcile: controller.ReconcileIDFromContext(req.Context()), method: req.Method, path: req.URL.Path, body: string(body)})
	if f == late {
		time.AfterFunc(lateBy, func() { land(); n.inFlight.Add(-1) })
		return answer(http.StatusGatewayTimeout, nil), nil
	}
	defer n.inFlight.Add(-1)
	switch f {
	case conflict:
		return answer(http.StatusConflict, nil), nil
	case lost:
		return answer(http.StatusGatewayTimeout, nil), nil
	case unanswered:
		land()
		return nil, io.ErrUnexpectedEOF
	case retryAfter:
		land()
		return answer(http.StatusInternalServerError, http.Header{"Retry-After": {"0"}}), nil
	case crash:
		return nil, errors.New("the replica has crashed")
	default:
		return next.RoundTrip(req)
	}
}

func answer(code int, header http.Header) *http.Response {
	return &http.Response{StatusCode: code, Header: header, Body: http.NoBody}
}

// delay passes a watch on, in order, with each piece held back from when it came.
func (n *network) delay(stream io.ReadCloser, resource string) io.ReadCloser {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 1<<12)
	go func() {
		defer close(pieces)
		buffer := make([]byte, 32<<10)
		for {
			size, err := stream.Read(buffer)
			p := piece{slices.Clone(buffer[:size]), time.Now()}
			if n.lag != nil {
				p.due = p.due.Add(n.lag(resource))
			}
			pieces <- p
			if err != nil {
				return
			}
		}
	}()
	r, w := io.Pipe()
	go func() {
		for p := range pieces {
			time.Sleep(time.Until(p.due))
			for n.frozen.Load() {
				time.Sleep(10 * time.Millisecond)
			}
			if _, err := w.Write(p.data); err != nil {
				_ = stream.Close() // The watcher has left.
			}
		}
		_ = w.Close()
	}()
	return r
}
