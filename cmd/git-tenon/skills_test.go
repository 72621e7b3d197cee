package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/testenv"
)

func TestSkills(t *testing.T) {
	runScripts(t, "skills", withSetup(func(env *testscript.Env) error {
		env.Setenv("CORPUS", os.Getenv("TENON_CORPUS"))
		return nil
	}), func(params *testscript.Params) {
		params.Cmds["event"], params.Cmds["tool"] = scriptEvent, scriptTool
		params.Condition = func(string) (bool, error) { return os.Getenv("TENON_CORPUS") != "", nil } // [corpus]
	})
}

func TestOpenSpecCLI(t *testing.T) {
	testenv.Need(t, "openspec")
	runScripts(t, "openspec")
}

// event STATUS NAME [FIELDS]: sends hook agent an event from the current folder,
// with more JSON fields. The hook itself runs elsewhere, and must end with STATUS.
func scriptEvent(ts *testscript.TestScript, _ bool, args []string) {
	cwd, fields := ts.MkAbs("."), ""
	if len(args) > 2 {
		fields = ", " + args[2]
	}
	scriptWrite(ts, false, []string{ts.Getenv("WORK") + "/event.json", fmt.Sprintf(`{"session_id": "s", "cwd": %q, "hook_event_name": %q%s}`, cwd, args[1], fields)})
	ts.Check(ts.Chdir(ts.Getenv("WORK")))
	scriptExits(ts, false, []string{args[0], "sh", "-c", "git-tenon hook agent < event.json"})
	ts.Check(ts.Chdir(cwd))
}

// tool deny|pass|done NAME INPUT [RESPONSE]: the event before a tool call, which
// is denied or passes in silence, or the one after it, which is silent.
func scriptTool(ts *testscript.TestScript, _ bool, args []string) {
	fields := fmt.Sprintf(`"tool_name": %q, "tool_input": %s`, args[1], args[2])
	if len(args) > 3 {
		fields += `, "tool_response": ` + args[3]
	}
	switch args[0] {
	case "deny":
		scriptEvent(ts, false, []string{"2", "PreToolUse", fields})
		scriptJSON(ts, false, []string{"hookSpecificOutput.permissionDecision", "deny"})
		return
	case "pass":
		scriptEvent(ts, false, []string{"0", "PreToolUse", fields})
	default:
		scriptEvent(ts, false, []string{"0", "PostToolUse", fields})
	}
	if said := ts.ReadFile("stdout") + ts.ReadFile("stderr"); said != "" {
		ts.Fatalf("the hook said: %s", said)
	}
}
