package brief

import (
	"fmt"
	"strings"
)

// unattended corrects a step's instructions, which are written for someone who can use git.
const unattended = "This run is unattended. When you stop, the runner commits your files, runs the tests and moves the Change on. " +
	"You need not commit, push, advance or finish."

// Prompt is the rendered body, followed by whatever it left out of the step's
// instructions, inputs and blockers. An agent so gets them from any Brief, also
// from one written for another tool.
func (b *Brief) Prompt(vars Vars) (string, error) {
	body, err := b.Render(vars)
	if err != nil {
		return "", err
	}
	lacks := func(s string) bool { return !strings.Contains(body, strings.TrimSpace(s)) }
	var more strings.Builder
	if lacks(vars.Step.Prompt) {
		fmt.Fprintf(&more, "\n## Step %s\n\n%s\n\n%s\n", vars.Step.ID, strings.TrimSpace(vars.Step.Prompt), unattended)
	}
	for _, input := range vars.Inputs {
		if lacks(input.Content) {
			fmt.Fprintf(&more, "\n## Input %s\n\n%s\n", input.Path, strings.TrimSpace(input.Content))
		}
	}
	heading := "\n## Still to do\n\n"
	for _, blocker := range vars.Blockers {
		if !lacks(blocker.Message) {
			continue
		}
		fmt.Fprintf(&more, "%s- %s\n", heading, blocker.Message)
		if heading = ""; blocker.Hint != "" {
			fmt.Fprintf(&more, "  Hint: %s\n", blocker.Hint)
		}
	}
	if len(body)+more.Len() > maxPrompt {
		return "", invalid(b.problem(b.bodyLine, "with the step's inputs the prompt is over the limit of 8 MiB; shorten them"))
	}
	return body + more.String(), nil
}
