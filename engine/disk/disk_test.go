//go:build unix

package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestConfigDirIsNeverRelative(t *testing.T) {
	for _, c := range []struct{ xdg, home, want string }{
		{"/xdg", "/home", "/xdg/tenon"},
		{"", "/home", "/home/.config/tenon"},
		{"here", "/home", "/home/.config/tenon"},
		{"here", "here", ""},
		{"", "", ""},
	} {
		t.Setenv("XDG_CONFIG_HOME", c.xdg)
		t.Setenv("HOME", c.home)
		if got := ConfigDir(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestReplaceLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	file, folder := filepath.Join(dir, "file"), filepath.Join(dir, "folder")
	for _, content := range []string{"the first", "second"} {
		if err := Replace(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(file); string(got) != content {
			t.Errorf("got %q (%v), want %q", got, err, content)
		}
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if Replace(folder, nil, 0o600) == nil {
		t.Error("a folder was replaced")
	}
	if entries, err := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}
