package dashboard

import (
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/journal"
)

// mostOutput is how much of the end of a log a page is sent.
const mostOutput = 128 << 10

func (s *Server) cards(which engine.Which) func(*engine.Engine, query) (*engine.Board, error) {
	return func(e *engine.Engine, _ query) (*engine.Board, error) { return e.Board(which, &s.board) }
}

func report(e *engine.Engine, _ query) (*journal.Report, error) {
	figures, err := e.Report(engine.ReportOptions{})
	if err == nil {
		figures.Changes = figures.Changes[:0] // the charts are of the sums
	}
	return figures, err
}

func queue(e *engine.Engine, _ query) ([]engine.QueueStatus, error) { return e.QueueList() }

func queueLog(e *engine.Engine, q query) (engine.RunLog, error) {
	log, err := e.RunLog(q.Get("change"))
	log.Log = tail(log.Log)
	return log, err
}

func tail(output string) string {
	if len(output) <= mostOutput {
		return output
	}
	return "[earlier output is left out]\n" + strings.ToValidUTF8(output[len(output)-mostOutput:], "")
}
