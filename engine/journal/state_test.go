package journal

import (
	"testing"
	"time"

	"git-tenon/engine/change"
)

// An archive is verified by rendering it again, so the bytes must never drift.
func TestStateIsEncodedAsStoredFilesAre(t *testing.T) {
	s := state{
		WorkflowID: "<a> & \"b\" \\ \b\f\n\r\t\x00\x7f é \u2028\u2029 😀", Created: time.Unix(1_700_000_000, 5000).UTC(),
		GateHistory: []Gate{{Details: GateDetails{Approvers: []string{}, Unmet: []string{"x"}}}},
		SyncHistory: []pastSync{{}}, StatusUpdates: []statusUpdate{},
	}
	if got, err := s.encode(); err != nil || got != string(change.Encode(s)) {
		t.Errorf("%v\n%s\nis not\n%s", err, got, change.Encode(s))
	}
}
