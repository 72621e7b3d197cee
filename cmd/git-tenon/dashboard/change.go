package dashboard

import (
	"crypto/rand"
	"slices"
	"sync"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/memo"
)

// keptDossiers bounds the memory that pages of Changes hold.
const keptDossiers = 16

// opened is a Dossier that a page is showing. The page names it by View, so that
// every diff on the screen belongs to the content that an approval will name.
type opened struct {
	View string `json:"view"`
	*engine.Dossier

	name, pulse string
	// known is shared by all Dossiers of one Change, and goes with the last of them.
	known *memo.Memo
}

// dossiers has the most recently used last.
type dossiers struct {
	mu   sync.Mutex
	kept []*opened
}

func (d *dossiers) find(match func(*opened) bool) *opened {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.kept, match)
	if i < 0 {
		return nil
	}
	found := d.kept[i]
	d.kept = append(slices.Delete(d.kept, i, i+1), found)
	return found
}

func (d *dossiers) keep(o *opened) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kept = append(slices.Delete(d.kept, 0, max(0, len(d.kept)+1-keptDossiers)), o)
}

func (s *Server) change(q query) (*opened, error) {
	name, pulse := q.Get("change"), s.pulse()
	if found := s.dossiers.find(func(o *opened) bool { return o.name == name && o.pulse == pulse }); found != nil {
		return found, nil
	}
	known := &memo.Memo{}
	if earlier := s.dossiers.find(func(o *opened) bool { return o.name == name }); earlier != nil {
		known = earlier.known
	}
	dossier, err := withEngine(s, func(e *engine.Engine, name string) (*engine.Dossier, error) { return e.Dossier(name, known) })(name)
	if err != nil {
		return nil, err
	}
	fresh := &opened{View: rand.Text(), Dossier: dossier, name: name, pulse: pulse, known: known}
	s.dossiers.keep(fresh)
	return fresh, nil
}

func (s *Server) viewed(q query) (*engine.Dossier, error) {
	if found := s.dossiers.find(func(o *opened) bool { return o.View == q.Get("view") }); found != nil {
		return found.Dossier, nil
	}
	return nil, fault.New("stale-view", "this page is out of date").WithHint("reload it")
}

func (s *Server) files(q query) (engine.FilePage, error) {
	dossier, err := s.viewed(q)
	if err != nil {
		return engine.FilePage{}, err
	}
	return dossier.Files(q.number("set"), q.number("offset"), q.Get("filter"))
}

func (s *Server) diff(e *engine.Engine, q query) (engine.Patch, error) {
	dossier, err := s.viewed(q)
	if err != nil {
		return engine.Patch{}, err
	}
	return e.FileDiff(dossier, q.number("set"), q.number("index"))
}

func (s *Server) document(e *engine.Engine, q query) (rendered, error) {
	dossier, err := s.viewed(q)
	if err != nil {
		return rendered{}, err
	}
	document, err := e.ViewDocument(dossier, q.number("index"))
	if err != nil {
		return rendered{}, err
	}
	return render(document)
}
