package dashboard

import (
	"embed"
	"net/http"
	"path"

	"git-tenon/engine"
)

//go:embed web/*.html web/*.svg web/*.js web/*/*.js web/*/*.css
var web embed.FS

// routes lists all that the dashboard answers. Whatever writes is a POST.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", serveAsset)
	mux.Handle("GET /api/session", get(s.session))
	mux.HandleFunc("GET /api/pulse", s.awaitPulse)

	mux.Handle("GET /api/board", get(withEngine(s, s.cards(engine.ActiveChanges))))
	mux.Handle("GET /api/ended", get(withEngine(s, s.cards(engine.EndedChanges))))
	mux.Handle("GET /api/report", get(withEngine(s, report)))
	mux.Handle("GET /api/queue", get(withEngine(s, queue)))
	mux.Handle("GET /api/queue/log", get(withEngine(s, queueLog)))

	mux.Handle("GET /api/change", get(s.change))
	mux.Handle("GET /api/change/files", get(s.files))
	mux.Handle("GET /api/change/diff", get(withEngine(s, s.diff)))
	mux.Handle("GET /api/change/document", get(withEngine(s, s.document)))
	mux.Handle("GET /api/change/timeline", get(withEngine(s, timeline)))
	mux.Handle("GET /api/change/tests", get(withEngine(s, tests)))
	mux.Handle("GET /api/change/journal", get(withEngine(s, journalOf)))
	mux.Handle("POST /api/change/read", post(withEngine(s, markRead)))
	mux.Handle("POST /api/change/approve", post(withEngine(s, approve)))
	mux.Handle("POST /api/change/revoke", post(withEngine(s, revoke)))
	mux.Handle("POST /api/change/move", post(withEngine(s, move)))

	mux.Handle("GET /api/workbench", get(withEngine(s, workbench)))
	mux.Handle("GET /api/workflow", get(withEngine(s, openWorkflow)))
	mux.Handle("POST /api/workflow/new", post(withEngine(s, newWorkflow)))
	mux.Handle("POST /api/workflow/revise", post(withEngine(s, reviseWorkflow)))
	mux.Handle("POST /api/workflow/save", post(withEngine(s, (*engine.Engine).SaveWorkflow)))

	mux.Handle("GET /api/skills", get(withEngine(s, skills)))
	mux.Handle("GET /api/chains", get(withEngine(s, chains)))
	mux.Handle("GET /api/chain", get(withEngine(s, openChain)))
	mux.Handle("POST /api/chain/save", post(withEngine(s, (*engine.Engine).SaveChain)))
	mux.Handle("GET /api/run", get(s.runs.show))
	mux.Handle("POST /api/run/start", post(s.startRun))
	mux.Handle("POST /api/run/answer", post(s.runs.answer))
	mux.Handle("POST /api/run/stop", post(s.runs.stop))
	mux.Handle("POST /api/held", post(withEngine(s, decideHeld)))
	return mux
}

// serveAsset names the types itself: the system's table may be wrong, and a
// browser runs no module of the wrong type.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	data, err := web.ReadFile("web" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data) // it fails only when the browser has gone
}
