package afk

import (
	"sync"

	"git-tenon/engine/brief"
)

// slots keeps the limits on agents at once, in all and in each step.
type slots struct {
	mu sync.Mutex
	// steps maps the id of each Change at work to its step.
	steps map[string]string
}

// take gives a Change a slot in a step, in place of any that it has.
func (s *slots) take(id, step string, limits brief.Agent) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	held, holds := s.steps[id]
	if holds && held == step {
		return true
	}
	there := 0
	for _, other := range s.steps {
		if other == step {
			there++
		}
	}
	if there >= limits.Limit(step) || !holds && len(s.steps) >= limits.MaxConcurrent {
		return false
	}
	if s.steps == nil {
		s.steps = map[string]string{}
	}
	s.steps[id] = step
	return true
}

func (s *slots) free(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.steps, id)
}
