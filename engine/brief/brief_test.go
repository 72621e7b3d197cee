package brief

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"git-tenon/engine/fault"
)

func parse(t *testing.T, source string) *Brief {
	t.Helper()
	b, err := Parse("W.md", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func mentions(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want a mention of %s", err, part)
		}
	}
}

func sample() Vars {
	return Vars{
		Issue: Issue{Identifier: "S-1", Title: "{{ attempt }} <b>", State: "Open", Labels: []string{"a", "b"}, Comments: []Comment{{Body: "hi"}}},
		Step:  Step{ID: "build"}, Change: Change{Name: "pay"}, Blockers: []Blocker{{Message: "no tests"}},
	}
}

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"{{ issue.title }} {{ issue.status }}":                                                    "{{ attempt }} <b> Open",
		"{% if attempt or issue.description %}x{% else %}first{% endif %}":                        "first",
		"{{ change | upcase }} {{ step }} {{ step['id'] }} {{ blockers | join }}":                 "PAY build build no tests",
		"{% for l in issue.labels reversed limit: 2 -%}\n {{ forloop.index }}{{ l }}{% endfor %}": "1b2a",
		"{% assign c = issue.comments | first %}{{ c.body | truncate: 9 }}":                       "hi",
		"{{ issue.comments | map: 'body' | join: ', ' }}{{ inputs.first.path }}":                  "hi",
		"{% raw %}{{ .Go }}{% endraw %}{% comment %}{{ x }}{% endcomment %}":                      "{{ .Go }}",
		"{{ issue.url | default: 'none' }}{{ issue.created_at | date: '%Y' }}":                    "none",
		"{% if attempt == null %}{% for i in (1..2) %}{{ i | plus: 1 }}{% endfor %}{% endif %}":   "23",
		"\ufeff\r\n--- \r\nx: 1\r\n---\r\na\r\n---\r\nb":                                          "a\n---\nb",
		"---\n---\n": "Work on pay: {{ attempt }} <b>. The step is build.",
	} {
		if got, err := parse(t, source).Render(sample()); got != want+"\n" {
			t.Errorf("%q gave %q, %v", source, got, err)
		}
	}
	if got, _ := parse(t, "{{ attempt }}").Render(Vars{Attempt: 2}); got != "2\n" {
		t.Errorf("a retry gave %q", got)
	}
}

func TestRefusals(t *testing.T) {
	for source, parts := range map[string][]string{
		"---\npolling:\n  interval_ms: 0\nagent: {max_turns: x}\n---\n{{ titel }}": {"W.md:3:", "interval_ms", "W.md:4:", "max_turns", "W.md:6:", "issue.title"},
		"---\nagent:\n  max_concurrent_agents_by_state: {build: 0}\n---":           {"W.md:3:", "build"},
		"---\ncodex: {command: ' ', approval_policy: [a]}\n---":                    {"command is empty", "approval_policy"},
		"---\n- a\n---":    {"W.md:2:", "mapping"},
		"---\nagent: {}\n": {"never ends"},
		"{% if false %}\n{{ issue.titel | upcas }}{% endif %}":          {"W.md:2:", `"issue.titel"`, `mean "title"`, `mean "upcase"`},
		"{% for c in issue.comments %}{{ c.bdy }}{% endfor %}\n{{ c }}": {`"c.bdy"`, `W.md:2:1: unknown variable "c"`},
		"{% if true %}{% elsif atempt > 1 %}{% endif %}":                {`mean "attempt"`},
		"{{ inputs | map: 'pth' }}{{ issue.title | append: suffix }}":   {"pth", "suffix"},
		"{% if step == 'build' or issue.labels == empty %}{% endif %}":  {"whole step", "empty is not"},
		"a\n{{ issue.title }":                  {"W.md:2:", "not closed"},
		"\n{% include 'go.mod' %}":             {"W.md:2:", "cannot include"},
		"{% render 'go.mod' %}":                {"cannot render"},
		"\n\n{% if attempt %}":                 {"W.md:3:", "unterminated"},
		"{% toll %}":                           {"toll"},
		"{% comment %}":                        {"never ends"},
		"{{ 99999999999999999999999 }}":        {"W.md:1:"},
		strings.Repeat("{{ {% a %}", 9999):     {"too many"},
		strings.Repeat("{% a {{ b }}\n", 9999): {"too many"},
		"---\ragent: {max_turns: 0}\r---\r":    {"W.md:2:", "max_turns"},
	} {
		_, err := Parse("W.md", []byte(source))
		mentions(t, err, parts...)
	}
}

func TestRunaways(t *testing.T) {
	for _, source := range []string{
		"{% for i in (1..9999999999) %}{% endfor %}",
		"{{ (1..9999999999) | join }}",
		"{{ 'now' | date: '%999999999d' }}",
		"{% assign s = 'ab' %}" + strings.Repeat("{% capture s %}{{ s }}{{ s }}{% endcapture %}", 50),
		"{% assign s = 'aaaa' %}" + strings.Repeat("{% assign s = s | replace: 'a', s %}", 9),
	} {
		_, err := parse(t, source).Render(Vars{})
		mentions(t, err, "runaway")
	}
}

func TestConfig(t *testing.T) {
	if c := parse(t, "---\nhooks: null\nagent: {max_turns: ~, colour: red}\nother: [1]\n---").Config; !reflect.DeepEqual(c, defaults()) {
		t.Errorf("nulls and foreign keys gave %+v", c)
	}
	b := parse(t, `---
tracker: {kind: linear, api_key: hunter2, endpoint: "https://u:hunter2@example.com/?k=hunter2", provider: {api_key: $KEY, token: hunter2}}
hooks: {before_run: make}
agent: {command: my-agent, max_concurrent_agents_by_state: {Build: 2}}
codex: {turn_sandbox_policy: {type: readOnly}}
workspace: {root: ~/$WORK}
---`)
	shown, err := json.Marshal(b)
	for _, part := range []string{`"$KEY"`, `"turn_sandbox_policy":{"type":"readOnly"}`, `"approval_policy":null`, "@example.com/"} {
		if err != nil || strings.Contains(string(shown), "hunter2") || !strings.Contains(string(shown), part) {
			t.Errorf("want %s and no secret in %s, %v", part, shown, err)
		}
	}
	c := b.Config
	if got := c.Commands(); !reflect.DeepEqual(got, []Command{{Key: BeforeRun, Run: "make"}, {Key: AgentCommand, Run: "my-agent"}}) {
		t.Errorf("commands: %v", got)
	}
	if got := c.Warnings(); len(got) != 2 || !strings.Contains(got[0], "does not poll") {
		t.Errorf("warnings: %v", got)
	}
	if a := c.Agent; a.Limit("build") != 2 || a.Limit("spec") != 10 || a.Backoff(2) != 20*time.Second || a.Backoff(99) != 5*time.Minute {
		t.Errorf("limits: %+v", a)
	}
	env := map[string]string{homeVariable(): t.TempDir()}
	getenv := func(name string) string { return env[name] }
	_, err = c.WorkspaceRoot("", "", getenv)
	mentions(t, err, "$WORK")
	env["WORK"] = "w"
	if root, err := c.WorkspaceRoot("", "", getenv); root != filepath.Join(env[homeVariable()], "w") {
		t.Errorf("root: %s, %v", root, err)
	}
}

func TestResolve(t *testing.T) {
	p := Places{filepath.Join(t.TempDir(), "new"), t.TempDir(), t.TempDir()}
	write := func(dir, body string) string {
		path := filepath.Join(dir, FileName)
		if err := os.WriteFile(path, []byte(body), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	wins := func(source Source) {
		t.Helper()
		if b, err := p.Resolve(); err != nil || b.Source != source || b.Body != string(source) {
			t.Fatalf("got %+v, %v; want %s", b, err, source)
		}
	}
	if _, err := p.Resolve(); !fault.Is(err, CodeNotFound) {
		t.Fatal(err)
	}
	global := write(p.Global, "global")
	wins(Global)
	project := write(p.Project, "project")
	if _, err := p.Add(write(t.TempDir(), "override")); err != nil {
		t.Fatal(err)
	}
	_, err := p.Add(write(t.TempDir(), "{{ nope }}"))
	mentions(t, err, "nope")
	wins(Override)
	for _, want := range []bool{true, false} {
		if removed, err := p.Remove(); removed != want || err != nil {
			t.Fatal(removed, err)
		}
	}
	wins(Project)
	write(p.Project, "{{ broken }}")
	_, err = p.Resolve()
	mentions(t, err, "broken")
	if os.Remove(project) == nil && os.Symlink(global, project) == nil {
		_, err = p.Resolve()
		mentions(t, err, "escapes")
	}
}

func TestCorpus(t *testing.T) {
	corpus := os.Getenv("TENON_CORPUS")
	if corpus == "" {
		t.Skip("TENON_CORPUS is not set")
	}
	load := func(name string) (*Brief, error) { return Load(filepath.Join(corpus, "briefs", name+".md")) }
	for _, name := range []string{
		"openai-symphony", "version-1-tasq", "kwanpham2195-symphony-go",
		"OasAIStudio-symphony-ts", "hojinzs-github-symphony", "junhoyeo-contrabass",
	} {
		b, err := load(name)
		if err != nil {
			t.Fatal(err)
		}
		vars := sample()
		vars.Issue.Title = "S-1"
		if prompt, err := b.Render(vars); !strings.Contains(prompt, "S-1") {
			t.Errorf("%s gave %q, %v", name, prompt, err)
		}
	}
	_, err := load("sortie-ai-sortie")
	mentions(t, err, ".md:61:", "Go template")
	_, err = load("cskwork-oh-my-symphony")
	mentions(t, err, ".md:46:", `did you mean "issue.identifier"`)
}

func FuzzParse(f *testing.F) {
	f.Add("---\nagent: {max_turns: 2}\n---\n{% for c in issue.comments limit: 1 %}{{ c['body'] | append: step.id }}{% endfor %}")
	f.Fuzz(func(t *testing.T, source string) {
		b, err := Parse("W.md", []byte(source))
		if err == nil {
			_, err = b.Render(sample())
		}
		if err != nil && !fault.Is(err, "invalid-file") {
			t.Errorf("not a located problem: %v", err)
		}
	})
}
