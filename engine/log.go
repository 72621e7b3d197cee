package engine

import (
	"time"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// LogEntry is one event of a Change.
type LogEntry struct {
	Type    string         `json:"type"`
	Actor   string         `json:"actor"`
	Time    time.Time      `json:"time"`
	Summary string         `json:"summary"`
	ID      string         `json:"id"`
	Commit  gitstate.ID    `json:"commit"`
	Data    change.Payload `json:"data"`
}

// Log lists a Change's events, oldest first.
func (e *Engine) Log(name string) ([]LogEntry, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	history, err := e.store.History(c.Key, c.Tip)
	if err != nil {
		return nil, err
	}
	log := make([]LogEntry, len(history))
	for i, event := range history {
		log[i] = LogEntry{
			Type: event.Payload.Type(), Actor: event.Actor, Time: event.Time, Summary: event.Payload.Summary(),
			ID: event.ID, Commit: event.Commit.ID, Data: event.Payload,
		}
	}
	return log, nil
}
