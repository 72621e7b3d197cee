package suite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"git-tenon/engine/suite/catalog"
)

const (
	defaultReadyTimeoutS = 60
	pollInterval         = 50 * time.Millisecond
	probeTimeout         = 5 * time.Second
	stopTimeout          = time.Minute
)

// serve starts a service and waits until it is ready. Whatever else it returns,
// stop must be called.
func (j *run) serve(ctx context.Context, s catalog.Service) (stop func(), failure *Problem, err error) {
	stop = func() {}
	if failure := unset(s.Env); failure != nil {
		return stop, failure, nil
	}
	log := &logWatch{wanted: []byte(s.Ready.Log)}
	// A server left over from other content would be tested in this one's place.
	if isReady(ctx, s.Ready, log) {
		return stop, problem(CodeService, "cannot start the service %s: something already answers at its address", s.ID).
			hint("stop that program, then: " + RunCommand), nil
	}
	process, err := j.permits[s.StartCommand().ID()].Start(ctx, j.runner.options(log, 0))
	if err != nil {
		return stop, nil, err
	}
	stopper := s.StopCommand()
	stop = func() {
		defer process.Stop()
		if stopper.Script == "" {
			return
		}
		// It has to run after an interrupt too.
		if ended, err := j.permits[stopper.ID()].Run(context.WithoutCancel(ctx), j.runner.options(nil, stopTimeout)); err != nil || !ended.Passed() {
			fmt.Fprintf(j.output, "%sthe command that stops the service %s %s\n", ended.Tail, s.ID, ended.Ending())
		}
	}
	limit := cmp.Or(s.Ready.TimeoutS, defaultReadyTimeoutS)
	waiting, cancel := context.WithTimeout(ctx, time.Duration(limit)*time.Second)
	defer cancel()
	for exited := process.Done(); failure == nil; {
		if isReady(waiting, s.Ready, log) {
			return stop, nil, nil
		}
		select {
		case <-waiting.Done():
			failure = problem(CodeService, "did not run: the service %s was not ready after %d s", s.ID, limit)
		case <-exited:
			// With a stop command, start may hand the service over, as a container tool does.
			if ended, _ := process.Wait(); !ended.Passed() || stopper.Script == "" {
				failure = problem(CodeService, "did not run: the service %s %s before it was ready", s.ID, ended.Ending())
			}
			exited = nil
		case <-time.After(pollInterval):
		}
	}
	process.Stop()
	ended, _ := process.Wait()
	fmt.Fprint(j.output, ended.Tail)
	return stop, failure, ctx.Err()
}

func isReady(ctx context.Context, ready catalog.Ready, log *logWatch) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	switch {
	case ready.Log != "":
		return log.seen.Load()
	case ready.Port != 0:
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("localhost", strconv.Itoa(ready.Port)))
		return err == nil && conn.Close() == nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, ready.URL, nil)
	if err != nil {
		return false
	}
	// A bare transport uses no proxy and follows no redirect, so nothing leaves the machine.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode < http.StatusBadRequest
}

// logWatch looks for a text in a stream, also where it spans two writes.
type logWatch struct {
	wanted, recent []byte
	seen           atomic.Bool
}

func (w *logWatch) Write(p []byte) (int, error) {
	if w.recent = append(w.recent, p...); bytes.Contains(w.recent, w.wanted) {
		w.seen.Store(true)
	}
	w.recent = w.recent[max(len(w.recent)-len(w.wanted), 0):]
	return len(p), nil
}
