// Package memo owns keeping results that follow from object ids alone, and so never
// go out of date, for a process that answers the same question again and again. It
// imports nothing of ours.
package memo

import "sync"

// Memo holds the results that the last answer needed. The zero value is ready, and
// safe for concurrent use. The nil Memo holds nothing.
type Memo struct{ results, used sync.Map }

// key keeps results of different types apart.
type key[T any] string

// Get returns the result under name, working it out if need be. The name must cover
// all that it follows from, and nobody may change it. A failure is not kept.
func Get[T any](m *Memo, name string, work func() (T, error)) (T, error) {
	if m == nil {
		return work()
	}
	m.used.Store(key[T](name), true)
	if known, ok := m.results.Load(key[T](name)); ok {
		return known.(T), nil
	}
	result, err := work()
	if err == nil {
		m.results.Store(key[T](name), result)
	}
	return result, err
}

// Sweep drops the results that nobody has asked for since the last sweep.
func (m *Memo) Sweep() {
	for name := range m.results.Range {
		if _, used := m.used.Load(name); !used {
			m.results.Delete(name)
		}
	}
	m.used.Clear()
}
