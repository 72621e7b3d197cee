package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"testing"

	"git-tenon/engine"
	"git-tenon/engine/testenv"
)

// visitor asks the dashboard as its own page would.
type visitor struct {
	t           *testing.T
	client      *http.Client
	origin, key string
}

func signIn(t *testing.T, repo *testenv.Repository) visitor {
	t.Helper()
	address := startDashboard(t, repo)
	origin, _, _ := strings.Cut(address, "/?")
	jar, _ := cookiejar.New(nil)
	v := visitor{t: t, client: &http.Client{Jar: jar}, origin: origin}
	response, err := v.client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	requireText(t, origin, "http://127.0.0.1:")
	requireText(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
	v.key = strings.TrimPrefix(response.Request.URL.Fragment, "key=")
	return v
}

func (v visitor) ask(method, path, body string, adjust ...func(*http.Request)) (int, string) {
	v.t.Helper()
	request, err := http.NewRequest(method, v.origin+path, strings.NewReader(body))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Origin", v.origin)
	request.Header.Set("X-Tenon-Key", v.key)
	for _, change := range adjust {
		change(request)
	}
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

func (v visitor) get(path string) string {
	v.t.Helper()
	_, answer := v.ask(http.MethodGet, "/api/"+path, "")
	return answer
}

func (v visitor) post(path, body string) string {
	v.t.Helper()
	_, answer := v.ask(http.MethodPost, "/api/"+path, body)
	return answer
}

func decoded[T any](t *testing.T, answer string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		t.Fatalf("%v in %s", err, answer)
	}
	return value
}

func TestDashboardAdmitsOnlyItsOwnPage(t *testing.T) {
	repo := reviewedRepo(t)
	v := signIn(t, repo)
	stranger := v
	stranger.client = &http.Client{}
	state := repo.Git("for-each-ref")
	const move, written = "/api/change/move", `{"change": "work", "event": "written"}`
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	plain := func(*http.Request) {}
	for name, c := range map[string]struct {
		who          visitor
		method, path string
		adjust       func(*http.Request)
		status       int
	}{
		"the page":             {v, "GET", "/", plain, 200},
		"no cookie":            {stranger, "GET", "/", plain, 401},
		"a wrong token":        {stranger, "GET", "/?token=x", plain, 401},
		"an empty token":       {stranger, "GET", "/?token=", plain, 401},
		"the key alone":        {stranger, "POST", move, plain, 401},
		"the cookie alone":     {v, "GET", "/api/board", header("X-Tenon-Key", ""), 401},
		"another host":         {v, "GET", "/", func(r *http.Request) { r.Host = "example.com"; r.Header.Del("Origin") }, 403},
		"another port's page":  {v, "POST", move, header("Origin", "http://127.0.0.1:1"), 403},
		"no origin":            {v, "POST", move, func(r *http.Request) { r.Header.Del("Origin") }, 403},
		"a write by GET":       {v, "GET", move, plain, 404},
		"a write by PUT":       {v, "PUT", move, plain, 405},
		"a repository's file":  {v, "GET", "/plan.md", plain, 404},
		"a path that leads up": {v, "GET", "/lib/%2e%2e/%2e%2e/server.go", plain, 404},
	} {
		if status, answer := c.who.ask(c.method, c.path, written, c.adjust); status != c.status {
			t.Errorf("%s: status %d, want %d: %s", name, status, c.status, answer)
		}
	}
	if repo.Git("for-each-ref") != state {
		t.Error("a refused request moved a ref")
	}
	requireText(t, v.post("change/move", written), `"from":"write"`)
	requireText(t, v.post("change/approve", `{"change": "work"}`), "must name the content")
}

func TestDashboardInsideAnAgentAllowsNothing(t *testing.T) {
	repo := reviewedRepo(t)
	repo.Write(".warden/workflows/c.yaml", "name: c\nsteps: [{kind: command, ref: touch ran}]\n")
	repo.Git("tenon", "advance")
	repo.Git("tenon", "document", "read", "all")
	repo.Env = append(repo.Env, "CODEX_THREAD_ID=1")
	v := signIn(t, repo)
	content := decoded[struct{ Content string }](t, v.get("change?change=work")).Content
	requireText(t, v.post("change/approve", `{"change": "work", "content": "`+content+`"}`), "person-required")

	v.post("run/start", `{"name": "c"}`)
	for pulse := ""; strings.Contains(v.get("run?name=c"), `{"status":"running"`); {
		pulse = decoded[struct{ Pulse string }](t, v.get("pulse?seen="+pulse)).Pulse
	}
	held := decoded[struct{ Held []engine.KnownCommand }](t, v.get("chains")).Held
	if len(held) != 1 {
		t.Fatalf("held: %v", held)
	}
	requireText(t, v.post("held", `{"id": "`+held[0].ID+`", "trust": true}`), "person-required")
	requireText(t, v.post("run/answer", `{"name": "c", "run": true}`), "person-required")
}

func TestDashboardSavesOnlyInTheRepository(t *testing.T) {
	repo := reviewedRepo(t)
	v := signIn(t, repo)
	save := func(draft engine.WorkflowDraft) string {
		body, _ := json.Marshal(draft)
		return v.post("workflow/save", string(body))
	}
	const file = ".pipeline/workflows/old.yml"
	repo.Write(file, "# Ours.\r\nname: old\r\nsteps:\r\n- id: a   # only\r\n  inputs: []\r\n  outputs: []\r\n")
	requireText(t, save(decoded[engine.WorkflowDraft](t, v.get("workflow?name=old"))), `"edited":false`)
	if got := contentOf(t, repo, file); got != "# Ours.\r\nname: old\r\nsteps:\r\n- id: a   # only\r\n" {
		t.Errorf("saved %q", got)
	}

	repo.Write(".pipeline/workflows/latin.yaml", "# caf\xe9\nname: latin\nsteps: [{id: a}]\n")
	requireText(t, v.get("workflow?name=latin"), "not UTF-8")

	used := decoded[engine.WorkflowDraft](t, v.get("workflow?name=reviewed"))
	used.Text = "name: reviewed\ntracks: {t: {steps: [{id: a}]}}\n"
	requireText(t, save(used), "track-in-use", "work")
	requireText(t, save(engine.WorkflowDraft{Name: "reviewed", Text: reviewedWorkflow}), "changed-on-disk")
	requireText(t, save(engine.WorkflowDraft{Name: "bad", Text: "name: bad\n"}), "invalid-file")
	requireText(t, save(engine.WorkflowDraft{Name: "../up", Text: reviewedWorkflow}), "invalid-name")
	requireText(t, v.get("workflow?name="+url.QueryEscape("../../plan.md")), "invalid-name")

	outside := t.TempDir()
	repo.Write(outside+"/secret.yaml", "name: secret\nsteps: [{id: hidden}]\n")
	if err := os.RemoveAll(repo.Path(".pipeline/workflows")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, repo.Path(".pipeline/workflows")); err != nil {
		t.Skip(err)
	}
	requireText(t, v.get("workflow?name=secret"), `{"error"`)
	requireText(t, save(engine.WorkflowDraft{Name: "new", Text: "name: new\nsteps: [{id: a}]\n"}), `{"error"`)
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("outside the repository there is now %v", entries)
	}
}

func TestDashboardOpensOnlyTheRepositorysFiles(t *testing.T) {
	repo := reviewedRepo(t)
	v := signIn(t, repo)
	const chain = "steps: [{kind: command, ref: echo hidden}]\n"
	repo.Write(repo.Home+"/.warden/workflows/mine.yaml", chain)
	requireText(t, v.get("chain?name=mine"), "outside-repository")

	outside := t.TempDir()
	repo.Write(outside+"/workflows/far.yaml", chain)
	repo.Write(outside+"/far.md", "hidden\n")
	for link, target := range map[string]string{".warden": outside, "a-link.md": outside + "/far.md"} {
		if err := os.Symlink(target, repo.Path(link)); err != nil {
			t.Skip(err)
		}
	}
	repo.Commit("Links")
	view := decoded[struct{ View string }](t, v.get("change?change=work")).View
	requireText(t, v.get("change/diff?set=0&index=1&view="+view), "a-link.md")
	for _, path := range []string{"chain?name=far", "change/diff?set=0&index=1&view=" + view, "change/document?index=0&view=" + view} {
		if answer := v.get(path); strings.Contains(answer, "hidden") {
			t.Errorf("%s shows a file outside the repository: %s", path, answer)
		}
	}
	requireText(t, v.post("chain/save", `{"name": "new", "steps": [{"kind": "command", "ref": "true"}]}`), `{"error"`)
	if entries, _ := os.ReadDir(outside + "/workflows"); len(entries) != 1 {
		t.Errorf("outside the repository there is now %v", entries)
	}
}

func TestDashboardKeepsAChainsModeAndLink(t *testing.T) {
	repo := reviewedRepo(t)
	const file, link = ".warden/workflows/c.yaml", ".warden/workflows/l.yaml"
	repo.Write(file, "steps: [{kind: command, ref: one}]\n")
	if err := errors.Join(os.Chmod(repo.Path(file), 0o600), os.Symlink("c.yaml", repo.Path(link))); err != nil {
		t.Skip(err)
	}
	v := signIn(t, repo)
	requireText(t, v.post("chain/save", v.get("chain?name=l")), "linked-file")
	requireText(t, v.post("chain/save", strings.Replace(v.get("chain?name=c"), `"one"`, `"two"`, 1)), `"two"`)
	if info, err := os.Stat(repo.Path(file)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the saved file is %v, %v", info, err)
	}
}

func TestDashboardPagesFiles(t *testing.T) {
	repo := reviewedRepo(t)
	for i := range 130 {
		repo.Write("many/"+strings.Repeat("x", i+1), "")
	}
	repo.Commit("Many")
	v := signIn(t, repo)
	files := "change/files?set=1&view=" + decoded[struct{ View string }](t, v.get("change?change=work")).View
	for query, want := range map[string][2]int{"&offset=0": {100, 100}, "&offset=100": {31, 0}, "&offset=0&filter=PLAN": {1, 0}} {
		if page := decoded[engine.FilePage](t, v.get(files+query)); len(page.Files) != want[0] || page.Next != want[1] {
			t.Errorf("%s: %d files and next %d, want %v", query, len(page.Files), page.Next, want)
		}
	}
	requireText(t, v.get(files+"&offset=x"), "unknown-file")
}

// A dashboard keeps what it has worked out of a Change, and must still show what a new one would.
func TestDashboardKeepsNothingOutdated(t *testing.T) {
	repo := reviewedRepo(t)
	old := signIn(t, repo)
	page := func(v visitor) string {
		answer := v.get("change?change=work")
		view := decoded[struct{ View string }](t, answer).View
		requireText(t, answer, `"sets"`)
		return strings.Replace(answer, view, "", 1) + v.get("change/files?set=0&offset=0&view="+view)
	}
	commit := func(name string) { repo.Write(name, name); repo.Commit(name) }
	for i, move := range []func(){
		func() {},
		func() { repo.Git("tenon", "advance") },
		func() { repo.Git("tenon", "document", "read", "all"); repo.Git("tenon", "review", "acknowledge") },
		func() { commit("late.md") },
		func() { repo.Git("switch", "main"); commit("theirs"); repo.Git("rebase", "main", "work") },
		func() { repo.Git("reset", "--hard", "HEAD~") },
		func() { repo.Git("tenon", "task", "terminate", "--yes") },
	} {
		move()
		if got, want := page(old), page(signIn(t, repo)); got != want {
			t.Fatalf("after move %d it shows\n%s\nand a new one\n%s", i, got, want)
		}
	}
}
