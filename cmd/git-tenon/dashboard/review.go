package dashboard

import (
	"git-tenon/engine"
	"git-tenon/engine/fault"
)

type receipt struct {
	Change string `json:"change"`
	// Path is an input, or "all".
	Path string `json:"path"`
}

func markRead(e *engine.Engine, in receipt) (receipt, error) {
	_, err := e.ReadDocuments(in.Change, in.Path)
	return in, err
}

type exit struct {
	Change string `json:"change"`
	Event  string `json:"event"`
}

type approval struct {
	exit
	Content string `json:"content"`
	Comment string `json:"comment"`
}

func approve(e *engine.Engine, in approval) (*engine.Reviewed, error) {
	if in.Content == "" {
		return nil, fault.New("usage", "an approval must name the content that was on the screen").WithHint("reload the page")
	}
	return e.Acknowledge(engine.ReviewOptions{Change: in.Change, Event: in.Event, Content: in.Content, Comment: in.Comment})
}

func revoke(e *engine.Engine, in exit) (*engine.Reviewed, error) {
	return e.Revoke(engine.ReviewOptions{Change: in.Change, Event: in.Event})
}

func move(e *engine.Engine, in exit) (*engine.Moved, error) {
	moved, err := e.Transition(in.Change, in.Event)
	if err == nil {
		moved.Files = moved.Files[:0] // the page fetches them a few at a time
	}
	return moved, err
}
