package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/testenv"
	"git-tenon/engine/text"
)

// realCodex is the only way to the real binary: with no network, no inherited
// variable but PATH, and a scratch home.
func realCodex(t *testing.T, args string) *command.Permit {
	codex, home := testenv.NeedEnv(t, "TENON_CODEX"), text.Shell(t.TempDir())
	isolate := text.Shell(testenv.Need(t, "unshare")) + " -n"
	if os.Geteuid() != 0 {
		isolate += " -r"
	}
	return permit(t, `exec env -i PATH="$PATH" HOME=`+home+" CODEX_HOME="+home+" "+isolate+" "+text.Shell(codex)+" "+args)
}

func TestMessagesFitTheRealSchema(t *testing.T) {
	dir := t.TempDir()
	generate := realCodex(t, "app-server generate-json-schema --out .")
	if result := must(generate.Run(t.Context(), command.Options{Root: dir})); !result.Passed() {
		t.Fatal(result.Tail)
	}
	compiler := jsonschema.NewCompiler()
	validate := func(name, message string) error {
		schema := must(compiler.Compile(filepath.Join(dir, name+".json")))
		return schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(message))))
	}
	check := func(name, message string) {
		if err := validate(name, message); err != nil {
			t.Errorf("%s: %v", message, err)
		}
	}
	sent := converse(t)
	for i, name := range []string{"ClientRequest", "ClientNotification", "ClientRequest", "ClientRequest"} {
		check(name, sent[i])
	}
	if validate("ClientRequest", strings.Replace(sent[3], "threadId", "thread", 1)) == nil {
		t.Error("the schema accepts a wrong message")
	}
	for i, exchange := range exchanges() {
		if exchange.schema == "" {
			check("JSONRPCError", sent[4+i])
			continue
		}
		var response struct{ Result json.RawMessage }
		if err := json.Unmarshal([]byte(sent[4+i]), &response); err != nil {
			t.Fatal(err)
		}
		check(exchange.schema, string(response.Result))
	}

	// The fields from which we learn a file change's paths.
	const edit = `{"method":"item/started","params":{"threadId":"t","turnId":"u","startedAtMs":0,"item":{"type":"fileChange","id":"i",` +
		`"status":"inProgress","changes":[{"path":"a","diff":"","kind":{"type":"update","move_path":"b"}}]}}}`
	check("ServerNotification", edit)
	if validate("ServerNotification", strings.Replace(edit, `"b"`, "1", 1)) == nil {
		t.Error("the schema does not know move_path")
	}

	// What the stand-in sends in a turn has to be what Codex would send.
	codex, _ := scripted(t, "turn\napprove ls\ncomplete\nturn\nfail why")
	log, _ := work(t.Context(), codex, t.TempDir(), "one", "two")
	for line := range strings.Lines(log) {
		switch {
		case strings.HasPrefix(line, `{"method"`):
			check("ServerNotification", line)
		case strings.Contains(line, `"method"`):
			check("ServerRequest", line)
		}
	}
}

func TestHandshakeWithTheRealCodex(t *testing.T) {
	codex := Codex{Permit: realCodex(t, "app-server"), Version: "0", ReadTimeout: time.Minute}
	if log, err := work(t.Context(), codex, t.TempDir()); err != nil || !strings.Contains(log, `"workspaceWrite"`) {
		t.Fatalf("got %v and the log %s", err, log)
	}
	codex.ThreadSandbox = "no-such-sandbox"
	if _, err := work(t.Context(), codex, t.TempDir()); !fault.Is(err, CodeFailed) || !strings.Contains(err.Error(), "no-such-sandbox") {
		t.Errorf("a bad setting gave %v", err)
	}
}
