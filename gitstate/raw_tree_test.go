package gitstate_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"git-tenon/gitstate"
)

func FuzzParseTree(f *testing.F) {
	entry := "100644 a\x00" + strings.Repeat("\x01", 20)
	for _, seed := range []string{"", entry, entry + entry, entry[:15], "40000 ..\x00" + entry[9:]} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := gitstate.ParseTree(gitstate.Object{ID: gitstate.ID(strings.Repeat("a", 40)), Type: "tree", Data: data})
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, entry := range entries {
			id, _ := hex.DecodeString(string(entry.ID))
			if seen[entry.Name] || !entry.ID.Valid() || !strings.Contains(string(data), entry.Name+"\x00"+string(id)) {
				t.Fatalf("%q gives the entry %+v", data, entry)
			}
			seen[entry.Name] = true
		}
	})
}
