package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"git-tenon/engine/agent/agenttest"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

func TestMain(m *testing.M) {
	if os.Getenv("STAND_IN") != "" {
		agenttest.Main()
		return
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func permit(t *testing.T, script string) *command.Permit {
	gate := command.Gate{TrustAll: true}
	return must(gate.Admit(t.Context(), command.Command{Script: script}))
}

// scripted returns the stand-in, and the file that records what it is sent.
func scripted(t *testing.T, script string) (Codex, string) {
	path := filepath.Join(t.TempDir(), "script")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	run := "STAND_IN=1 exec " + text.Shell(must(os.Executable())) + " " + text.Shell(path) + " " + text.Shell(path+".sent")
	return Codex{Permit: permit(t, run), Version: "0", TurnTimeout: time.Minute}, path + ".sent"
}

// work runs a session up to its first failure, and returns its log.
func work(ctx context.Context, agent Agent, dir string, prompts ...string) (string, error) {
	var log bytes.Buffer
	session, err := agent.Start(ctx, Workspace{Dir: dir, Log: &log})
	if err != nil {
		return log.String(), err
	}
	for _, prompt := range prompts {
		if err = session.Turn(ctx, prompt); err != nil {
			break
		}
	}
	session.Close()
	return log.String(), err
}

func TestOneShot(t *testing.T) {
	dir := t.TempDir()
	log, err := work(t.Context(), OneShot{Permit: permit(t, "cat >>prompts; echo ok >&2")}, dir, "$(one) ", "two")
	if got := string(must(os.ReadFile(filepath.Join(dir, "prompts")))); err != nil || got != "$(one) two" || log != "ok\nok\n" {
		t.Errorf("got the prompts %q, the log %q and %v", got, log, err)
	}
	for _, test := range []struct {
		script, code   string
		timeout, stall time.Duration
	}{
		{"echo why; exit 3", CodeFailed, 0, 0},
		{"sleep 600", CodeTimeout, 50 * time.Millisecond, 0},
		{"sleep 600", CodeStalled, 0, 50 * time.Millisecond},
		{"yes why", CodeFlooded, 0, 0},
	} {
		log, err := work(t.Context(), OneShot{permit(t, test.script), test.timeout, test.stall}, dir, strings.Repeat("unread ", 1<<17))
		if !fault.Is(err, test.code) || len(log) > MaxLog+1000 || strings.Contains(log, "why") != strings.Contains(test.script, "why") {
			t.Errorf("%s: got %v and %d bytes of log", test.script, err, len(log))
		}
	}
}

func TestCodexTurns(t *testing.T) {
	codex, sent := scripted(t, "turn\nwrite a/b done\nsay hello\ncomplete\nturn\ncomplete\nexit 0")
	dir := t.TempDir()
	log, err := work(t.Context(), codex, dir, "one", "two")
	if err != nil || !strings.Contains(log, "hello") || string(must(os.ReadFile(filepath.Join(dir, "a/b")))) != "done\n" {
		t.Fatalf("got %v and the log %s", err, log)
	}
	if got := string(must(os.ReadFile(sent))); strings.Count(got, "thread/start") != 1 || !strings.Contains(got, `"text":"two"`) {
		t.Errorf("sent %s", got)
	}
}

func TestCodexFailures(t *testing.T) {
	const brief = 300 * time.Millisecond
	const others = `print {"method":"turn/completed","params":{"threadId":"other","turn":{"id":"turn-1","status":"completed"}}}
print {"method":"turn/completed","params":{"threadId":"thread","turn":{"id":"old","status":"completed"}}}`
	for _, test := range []struct {
		script, code, mention string
		read, turn, stall     time.Duration
	}{
		{script: "turn\nfail out of credit", code: CodeFailed, mention: "out of credit"},
		{script: "turn\n" + others + "\nfail ours", code: CodeFailed, mention: "ours"},
		{script: "exit 7", code: CodeExited, mention: "status 7"},
		{script: "turn\nexit 0", code: CodeExited, mention: "status 0"},
		{script: "print Welcome!\nhang", code: CodeProtocol},
		{script: "turn\nprint null\nhang", code: CodeProtocol},
		{script: "turn\nprint [{\"method\":\"x\"}]\nhang", code: CodeProtocol},
		{script: "turn\nprint {\"method\":\"turn/completed\"}\nhang", code: CodeProtocol},
		{script: "turn\nflood", code: CodeFlooded},
		{script: "hang", code: CodeTimeout, mention: "initialize", read: brief},
		{script: "turn\ncomplete\nhang", code: CodeTimeout, read: brief},
		{script: "turn\nhang", code: CodeStalled, stall: brief},
		{script: "turn\nchatter", code: CodeTimeout, mention: "turn took", turn: 3 * time.Second, stall: 2 * time.Second},
	} {
		t.Run(test.script, func(t *testing.T) {
			t.Parallel()
			codex, _ := scripted(t, test.script)
			codex.ReadTimeout, codex.StallTimeout = test.read, test.stall
			codex.TurnTimeout = cmp.Or(test.turn, codex.TurnTimeout)
			// The second prompt is more than a pipe holds.
			log, err := work(t.Context(), codex, t.TempDir(), "one", strings.Repeat("two ", 1<<18))
			if !fault.Is(err, test.code) || !strings.Contains(err.Error(), test.mention) || len(log) > MaxLog+1000 {
				t.Errorf("got %v and %d bytes of log, want %s", err, len(log), test.code)
			}
		})
	}
}

func TestCancelling(t *testing.T) {
	codex, _ := scripted(t, "turn\nhang")
	for _, agent := range []Agent{codex, OneShot{Permit: permit(t, "sleep 600")}} {
		session := must(agent.Start(t.Context(), Workspace{Dir: t.TempDir()}))
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(50*time.Millisecond, cancel)
		if err := session.Turn(ctx, "go"); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v", agent, err)
		}
		session.Close()
	}
}

// exchanges pairs each of Codex's requests with our answer and the schema of that answer.
func exchanges() []struct{ action, answer, schema string } {
	const run, change = "CommandExecutionRequestApprovalResponse", "FileChangeRequestApprovalResponse"
	edit := func(changes, root string) string {
		return `print {"method":"item/started","params":{"item":{"type":"fileChange","id":"i","changes":[` + changes + "]}}}\n" +
			`ask item/fileChange/requestApproval {"itemId":"i","grantRoot":` + root + "}"
	}
	return []struct{ action, answer, schema string }{
		{"approve /bin/bash -lc 'git status'", "accept", run},
		{"approve ./bash -lc 'git status'", "decline", run},
		{"approve /bin/bash -lc 'git status'; make", "decline", run},
		{"approve /bin/bash -lc 'git status && make'", "decline", run},
		{"approve git status; make deploy", "decline", run},
		{"approve git commit --no-verify", "decline", run},
		{`ask item/commandExecution/requestApproval {"command":"git status","kind":"writeStdin"}`, "decline", run},
		{`ask item/commandExecution/requestApproval {"command":"git status","networkApprovalContext":{}}`, "decline", run},
		{"ask item/commandExecution/requestApproval null", "decline", run},
		{"ask item/fileChange/requestApproval {}", "decline", change},
		{edit(`{"path":"a/new.txt"}`, "null"), "accept", change},
		{edit(`{"path":"a"},{"path":"../b"}`, "null"), "decline", change},
		{edit(`{"path":"a","kind":{"type":"update","move_path":"/elsewhere"}}`, "null"), "decline", change},
		{edit(`{"path":".git"}`, "null"), "decline", change},
		{edit(`{"path":"a"}`, `"/"`), "decline", change},
		{"ask item/permissions/requestApproval {}", `"permissions":{}`, "PermissionsRequestApprovalResponse"},
		{"ask mcpServer/elicitation/request {}", "decline", "McpServerElicitationRequestResponse"},
		{`ask item/tool/requestUserInput {"questions":[{"id":"q"}]}`, "unattended", "ToolRequestUserInputResponse"},
		{"ask something/new {}", "-32601", ""},
	}
}

// converse returns all that we send in a turn of [exchanges]: four messages, then the answers.
func converse(t *testing.T) []string {
	script := "turn\n"
	for _, exchange := range exchanges() {
		script += exchange.action + "\n"
	}
	codex, sent := scripted(t, script+"complete")
	codex.ApprovalPolicy, codex.TurnSandboxPolicy = json.RawMessage(`"on-request"`), json.RawMessage(`"workspaceWrite"`)
	codex.Approve = ByRules(&command.Gate{
		Rules: command.Rules{{Name: "git", Decision: command.Allow, Words: []string{"git"}}},
		Store: command.NewStore(t.TempDir()),
	})
	if log, err := work(t.Context(), codex, t.TempDir(), "go"); err != nil {
		t.Fatal(err, log)
	}
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(sent)))), "\n")
}

func TestRequestsAreAnswered(t *testing.T) {
	answers := converse(t)[4:]
	for i, exchange := range exchanges() {
		if !strings.Contains(answers[i], exchange.answer) {
			t.Errorf("%s: got %s", exchange.action, answers[i])
		}
	}
}
