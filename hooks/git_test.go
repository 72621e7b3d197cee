package hooks

import (
	"slices"
	"strings"
	"testing"

	"git-tenon/engine"
	"git-tenon/gitstate"
)

var (
	someID = strings.Repeat("a", 40)
	noID   = strings.Repeat("0", 40)
)

func TestParsePushLines(t *testing.T) {
	got, err := ParsePushLines(strings.NewReader(
		"HEAD@{2 days ago} " + someID + " refs/heads/a " + noID + "\n(delete) " + noID + " refs/heads/b " + someID + "\n"))
	want := []engine.PushedRef{
		{Local: "HEAD@{2 days ago}", New: gitstate.ID(someID), Remote: "refs/heads/a"},
		{Local: "(delete)", Remote: "refs/heads/b", Old: gitstate.ID(someID)},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParsePushLines(f *testing.F) {
	f.Add("refs/heads/a " + someID + " refs/heads/a " + noID + "\r\n\n")
	f.Add("a --option b " + noID)
	f.Fuzz(func(t *testing.T, input string) {
		refs, _ := ParsePushLines(strings.NewReader(input))
		for _, ref := range refs {
			if ref.New != "" && !ref.New.Valid() || ref.Old != "" && !ref.Old.Valid() {
				t.Errorf("%+v has something that is no id", ref)
			}
		}
	})
}
