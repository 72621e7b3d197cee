package afk

import (
	"strings"
	"sync"
)

// printed keeps the end of what the tests print, for the next prompt.
type printed struct {
	mu  sync.Mutex
	end []byte
}

func (p *printed) Write(output []byte) (int, error) {
	const kept = 8 << 10
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end = append(p.end, output...)
	p.end = p.end[max(len(p.end)-kept, 0):]
	return len(output), nil
}

// take returns what is kept, and starts afresh.
func (p *printed) take() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	end := strings.ToValidUTF8(string(p.end), "")
	p.end = nil
	return strings.TrimSpace(end)
}
