package command

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-tenon/engine/disk"
)

// keepPasses is how long a pass is sure to be remembered.
const keepPasses = 30 * 24 * time.Hour

// Key digests the fields that together identify something.
func Key(fields ...string) string {
	sum := sha256.New()
	for _, field := range fields {
		fmt.Fprintf(sum, "%d:%s", len(field), field)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Passes is a folder that remembers what has passed, as a file for each [Key].
type Passes string

func (p Passes) path(key string) string { return filepath.Join(string(p), key) }

// Recall reports whether a pass is remembered, and decodes its detail. A file that was
// written only in part is no pass.
func (p Passes) Recall(key string, detail any) (bool, error) {
	data, err := os.ReadFile(p.path(key))
	return err == nil && json.Unmarshal(data, detail) == nil, disk.UnlessMissing(err)
}

// Forget drops a pass, if there is one.
func (p Passes) Forget(key string) error { return disk.UnlessMissing(os.Remove(p.path(key))) }

// Remember keeps a pass with its detail. About one call in 256 also clears out the old ones.
func (p Passes) Remember(key string, detail any) error {
	data, err := json.Marshal(detail)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(p), 0o700); err != nil {
		return err
	}
	if strings.HasPrefix(key, "00") {
		p.prune()
	}
	return os.WriteFile(p.path(key), data, 0o600)
}

// Repeats reports whether it has been given key before, as far as it can remember.
func (p Passes) Repeats(key string) bool {
	seen, _ := p.Recall(key, new(bool))
	if !seen {
		_ = p.Remember(key, true)
	}
	return seen
}

// prune ignores failures, which leave only litter.
func (p Passes) prune() {
	entries, _ := os.ReadDir(string(p))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepPasses {
			_ = p.Forget(entry.Name())
		}
	}
}
