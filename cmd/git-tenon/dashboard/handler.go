package dashboard

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// maxBody leaves room for the largest YAML file, escaped.
const maxBody = 4 * yamlfile.MaxSize

// failure is the answer to a request that the engine refused. It comes with
// status 200: a refusal is an ordinary answer, and a browser logs any other
// status as an error of the page.
type failure struct {
	Error    *fault.Error     `json:"error"`
	Blockers []engine.Blocker `json:"blockers,omitempty"`
}

func failureOf(err error) failure {
	f := failure{Error: engine.Explain(err)}
	if blocked, ok := errors.AsType[*engine.BlockedError](err); ok {
		f.Blockers = blocked.Blockers
	}
	return f
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only when the browser has gone
}

// query is the parameters of a request that reads.
type query struct{ url.Values }

// number gives -1, which nothing takes, for what is no number.
func (q query) number(name string) int {
	n, err := strconv.Atoi(q.Get(name))
	if err != nil {
		return -1
	}
	return n
}

func answer[T any](w http.ResponseWriter, value T, err error) {
	if err != nil {
		writeJSON(w, http.StatusOK, failureOf(err))
		return
	}
	writeJSON(w, http.StatusOK, value)
}

// get makes the handler of a request that changes nothing.
func get[T any](read func(query) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := read(query{r.URL.Query()})
		answer(w, value, err)
	}
}

// post makes the handler of a request with a JSON body.
func post[In, Out any](do func(In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			writeJSON(w, http.StatusBadRequest, failureOf(fault.New("usage", "the request cannot be read: %w", err)))
			return
		}
		value, err := do(in)
		answer(w, value, err)
	}
}

// withEngine gives a use case an Engine of its own, as a command has. Closing
// the page does not end it, so that no write stops half-way.
func withEngine[In, Out any](s *Server, use func(*engine.Engine, In) (Out, error)) func(In) (Out, error) {
	return func(in In) (out Out, err error) {
		e, err := engine.Open(s.ctx, s.dir, engine.Options{})
		if err != nil {
			return out, err
		}
		defer e.Close()
		return use(e, in)
	}
}
