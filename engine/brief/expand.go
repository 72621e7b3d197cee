package brief

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// WorkspaceRoot is the folder for workspaces: workspace.root with ~ and
// variables expanded, relative to the repository, or else the fallback.
func (c Config) WorkspaceRoot(repository, fallback string, getenv func(string) string) (string, error) {
	root := c.Workspace.Root
	if root == "" {
		return fallback, nil
	}
	if root == "~" || strings.HasPrefix(root, "~/") {
		root = "${" + homeVariable() + "}" + root[1:]
	}
	root, err := expand("workspace.root", root, getenv)
	if err != nil {
		return "", err
	}
	if filepath.IsAbs(root) {
		return filepath.Clean(root), nil
	}
	return filepath.Join(repository, root), nil
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// expand refuses an empty variable, which would turn $WORK/agents into /agents.
func expand(key, value string, getenv func(string) string) (expanded string, err error) {
	expanded = os.Expand(value, func(name string) string {
		found := getenv(name)
		if found == "" {
			err = fault.New("brief-unset-variable", "%s uses $%s, which is not set", key, text.Line(name)).
				WithHint("set the variable, or change %s in the Brief", key)
		}
		return found
	})
	return expanded, err
}
