package gitstate

import (
	"slices"
	"strings"
)

// LocalEnvVarsSet is [Repo.LocalEnvVars] for a caller who only needs those that are set.
// That saves a process unless there is a GIT_ variable which we cannot place ourselves.
func (r *Repo) LocalEnvVarsSet() ([]string, error) {
	var local []string
	for _, pair := range r.git.env {
		name, _, _ := strings.Cut(pair, "=")
		rest, gits := strings.CutPrefix(strings.ToUpper(name), "GIT_")
		family, _, _ := strings.Cut(rest, "_")
		switch {
		case !gits:
		case slices.Contains([]string{"DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "CONFIG_PARAMETERS", "CONFIG_COUNT"}, rest):
			local = append(local, name)
		case slices.Contains([]string{"AUTHOR", "COMMITTER", "EDITOR", "PAGER", "SSH", "SSL", "ASKPASS", "TRACE"}, family):
		case slices.Contains([]string{"EXEC_PATH", "CONFIG_GLOBAL", "CONFIG_SYSTEM", "CONFIG_NOSYSTEM", "TERMINAL_PROMPT"}, rest):
		case strings.HasPrefix(rest, "CONFIG_KEY_"), strings.HasPrefix(rest, "CONFIG_VALUE_"):
		default:
			return r.LocalEnvVars()
		}
	}
	return local, nil
}
