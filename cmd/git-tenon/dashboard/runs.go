package dashboard

import (
	"context"
	"sync"
	"sync/atomic"

	"git-tenon/engine"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

// runs has each Chain's latest run. A run outlives the page that started it.
type runs struct {
	// mu guards latest and everything in its runs.
	mu     sync.Mutex
	latest map[string]*run
	// version counts the changes that a page would want to show.
	version atomic.Int64
	active  sync.WaitGroup
}

func (rs *runs) update(change func()) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	change()
	rs.version.Add(1)
}

func (s *Server) startRun(in named) (_ named, err error) {
	ctx, cancel := context.WithCancel(s.ctx)
	r := &run{runs: &s.runs, cancel: cancel, runState: runState{Status: running}}
	s.runs.update(func() {
		if old := s.runs.latest[in.Name]; old != nil && old.Status == running {
			err = fault.New("already-running", "the Chain %s is still running", in.Name).WithHint("wait for it, or stop it")
			return
		}
		if s.runs.latest == nil {
			s.runs.latest = map[string]*run{}
		}
		s.runs.latest[in.Name] = r
	})
	if err != nil {
		cancel()
		return in, err
	}
	s.runs.active.Go(func() {
		defer cancel()
		r.carryOut(ctx, s.dir, in.Name)
	})
	return in, nil
}

// show returns null for a Chain that has not run.
func (rs *runs) show(q query) (*runState, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r := rs.latest[q.Get("name")]; r != nil {
		return r.snapshot(), nil
	}
	return nil, nil
}

func (rs *runs) stop(in named) (named, error) {
	rs.update(func() {
		if r := rs.latest[in.Name]; r != nil {
			r.cancel()
		}
	})
	return in, nil
}

type reply struct {
	Name string `json:"name"`
	// Ask is the id of the question, so that a late click answers no later one.
	Ask string `json:"ask"`
	Run bool   `json:"run"`
}

func (rs *runs) answer(in reply) (_ reply, err error) {
	answer := command.DontRun
	if in.Run {
		if err := engine.RequirePerson("allow a command"); err != nil {
			return in, err
		}
		answer = command.RunOnce
	}
	rs.update(func() {
		r := rs.latest[in.Name]
		if r == nil || r.Asking == nil || r.Asking.ID != in.Ask {
			err = fault.New("not-asking", "that question is no longer open")
			return
		}
		r.Asking.answered <- answer
		r.Asking = nil
	})
	return in, err
}
