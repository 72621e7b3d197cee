package hooks

import (
	"bufio"
	"io"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// ParseReceiveLines reads what a pre-receive hook is told: for each ref its old
// id, its new id and its name.
func ParseReceiveLines(input io.Reader) ([]gitstate.RefUpdate, error) {
	var updates []gitstate.RefUpdate
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.SplitN(lines.Text(), " ", 3)
		if len(fields) != 3 || !gitstate.ID(fields[0]).Valid() || !gitstate.ID(fields[1]).Valid() {
			return nil, fault.New("invalid-input", "cannot read the pre-receive line %q", text.Cut(lines.Text(), 200)).
				WithHint("the hook needs git's own standard input")
		}
		updates = append(updates, gitstate.RefUpdate{Name: fields[2], Old: gitstate.ParseID(fields[0]), New: gitstate.ParseID(fields[1])})
	}
	return updates, lines.Err()
}
