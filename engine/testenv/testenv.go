// Package testenv gives tests the programs, the clean environment and the
// scratch repositories that they run in. Only tests and scripts import it, and
// it imports only the standard library.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need returns the path of a program on PATH. Where it is missing the test is
// skipped, except under CI=true, where a skip would hide a broken set-up.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program+" is not on PATH")
	}
	return path
}

// NeedEnv is Need for what .ci/tools names in a variable instead of putting it
// on PATH: TENON_NEWEST_GIT and TENON_CODEX.
func NeedEnv(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, name+" is not set")
	}
	return value
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s; source .ci/tools to install it", what)
	}
	t.Skipf("%s; source .ci/tools to install it", what)
}

// Env returns a whole environment with home as HOME, a git identity and main
// as the default branch. It copies a short list of variables from this process
// rather than filtering it, so no git or coding-agent variable gets through.
//
// The git settings travel in variables, which outrank every config file: a test
// of identities or of init.defaultBranch has to unset them.
func Env(home string) []string {
	env := []string{
		"HOME=" + home,
		"USERPROFILE=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(home, ".cache"),
		"LC_ALL=C",
		"TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_CONFIG_COUNT=4",
		"GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=Test",
		"GIT_CONFIG_KEY_1=user.email", "GIT_CONFIG_VALUE_1=test@example.com",
		"GIT_CONFIG_KEY_2=init.defaultBranch", "GIT_CONFIG_VALUE_2=main",
		// Maintenance in the background would write in .git after a command has returned.
		"GIT_CONFIG_KEY_3=gc.autoDetach", "GIT_CONFIG_VALUE_3=false",
	}
	for _, name := range []string{"PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "PATHEXT"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}
