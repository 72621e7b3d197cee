package gitstate

import (
	"fmt"
	"os"
)

// The oldest git that has `cat-file --batch-command -z` and `merge-tree --write-tree`.
const minMajor, minMinor = 2, 38

// TooOldError means that git lacks features that we use.
type TooOldError struct{ Have, Need string }

func (e *TooOldError) Error() string {
	return fmt.Sprintf("git %s is too old; git tenon needs %s or later", e.Have, e.Need)
}

// Version returns git's version, and a [TooOldError] if it will not do.
func Version() (string, error) {
	out, err := runner{env: os.Environ()}.line("version")
	if err != nil {
		return "", err
	}
	var version string
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %s", &version); err != nil {
		return "", fmt.Errorf("cannot read git's version from %q", out)
	}
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return "", fmt.Errorf("cannot read git's version from %q", out)
	}
	if major < minMajor || major == minMajor && minor < minMinor {
		return version, &TooOldError{Have: version, Need: fmt.Sprintf("%d.%d", minMajor, minMinor)}
	}
	return version, nil
}
