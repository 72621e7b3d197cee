//go:build bench

package main

import (
	"fmt"
	"log"
	"os/exec"
	"strings"
)

var _ = register("agent", agentHook)

const agentWorkflow = `name: bench
steps:
  - id: write
    skills: [{id: write}]
    guards:
      - {type: protected-paths, paths: ["law/**"]}
`

// agentHook times hook agent against the commit hook in the small repository.
func agentHook(b *bench) {
	prepare := func(s size) *repo {
		r := b.clone(s)
		r.stage(".pipeline/workflows/bench.yaml", agentWorkflow)
		r.stage(".tenon/rules.yaml", "rules:\n  - {name: no-destroy, match: terraform destroy, decision: deny}\n")
		r.git("commit", "--quiet", "--message", "Configure")
		r.tenon("init", "work", "--workflow", "bench", "--branch", "work")
		r.edit()
		r.git("commit", "--quiet", "--message", "Work")
		r.edit()
		return r
	}
	reference := prepare(small)
	for _, s := range b.sizes {
		r := prepare(s)
		if err := r.toolCall("PreToolUse", "Edit", "file_path", "law/one")().Run(); err == nil {
			log.Fatal("the guard is not in force")
		}
		times := b.race(reference.just("git-tenon", "hook", "pre-commit"),
			r.toolCall("PreToolUse", "Bash", "command", "go test ./... && git commit -m Work"),
			r.toolCall("PreToolUse", "Edit", "file_path", filePath(0)),
			r.toolCall("PostToolUse", "Edit", "file_path", filePath(0)),
			r.toolCall("PostToolUse", "Read", "file_path", filePath(0)))
		for i, when := range []string{"before a command", "before an edit", "after an edit", "after a read"} {
			b.ratio("`hook agent` "+when, s, times[i+1].median, figure{"our commit hook, small", times[0].median}, 0.8, 0)
		}
	}
}

func (r *repo) toolCall(event, tool, field, value string) candidate {
	return func() *exec.Cmd {
		cmd := r.command("git-tenon", "hook", "agent")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": %q, "cwd": %q, "tool_name": %q, "tool_input": {%q: %q}}`, event, r.dir, tool, field, value))
		return cmd
	}
}
