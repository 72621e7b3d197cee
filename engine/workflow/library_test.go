package workflow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"git-tenon/engine/fault"
)

func named(name, rest string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("name: " + name + "\n" + rest)}
}

const oneStep = "steps: [{id: a}]"

func TestLookup(t *testing.T) {
	l := Library{
		Project: fstest.MapFS{
			ProjectDir + "/simple.yml":  named("simple", oneStep),
			ProjectDir + "/twice.yml":   named("twice", oneStep),
			ProjectDir + "/twice.yaml":  named("twice", oneStep),
			ProjectDir + "/copied.yaml": named("simple", oneStep),
			ProjectDir + "/README.md":   {},
			tracksRegistry:              {},
		},
		User: fstest.MapFS{
			"simple.yaml": named("simple", "broken"),
			"mine.yaml":   named("mine", "tracks: {lite: {"+oneStep+"}, docs: {"+oneStep+"}}"),
		},
	}
	var got []string
	for _, e := range must(l.All()) {
		got = append(got, fmt.Sprint(e.Name, " ", e.Source.Origin, " ", e.Err == nil))
	}
	if want := "[bug-hotfix shipped true copied project false default shipped true design-review shipped true design-system shipped true " +
		"development shipped true mine user true requirements-to-stories shipped true retrospective shipped true " +
		"simple project true sprint-planning shipped true twice project false]"; fmt.Sprint(got) != want {
		t.Errorf("All = %v", got)
	}
	for wanted, want := range map[string]string{"docs": "mine:docs", "default:lite": "default:lite", "simple": "simple"} {
		if w, track, err := l.FindTrack(wanted); err != nil || ref(w.Name, track.ID) != want {
			t.Errorf("FindTrack(%q) is not %s: %v", wanted, want, err)
		}
	}
	for wanted, code := range map[string]string{
		"lite": "ambiguous-track", "default": "track-required", "default:docs": "unknown-track", "simple:x": "unknown-track",
		"nothing": "unknown-track", "../tracks:x": "unknown-workflow", "twice": "ambiguous-workflow", "copied": "invalid-file",
	} {
		if _, _, err := l.FindTrack(wanted); !fault.Is(err, code) {
			t.Errorf("FindTrack(%q) = %v, want %s", wanted, err, code)
		}
	}
	if l.Notice() == "" || (Library{}).Notice() != "" {
		t.Error("the notice must come with the registry, and only then")
	}
}

func TestUserFolder(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	files := fstest.MapFS{"tenon/workflows/mine.yaml": named("mine", oneStep), "tenon/workflows/copied.yaml": named("mine", oneStep)}
	if err := os.CopyFS(config, files); err != nil {
		t.Fatal(err)
	}
	want := Source{OriginUser, filepath.ToSlash(filepath.Join(config, "tenon", "workflows", "mine.yaml"))}
	if got := must(NewLibrary(t.TempDir()).Find("mine")).Source; got != want {
		t.Errorf("Source = %v", got)
	}
	if _, err := ParseFile(filepath.Join(config, "tenon", "workflows", "copied.yaml")); err == nil || !strings.Contains(err.Error(), "write name: copied") {
		t.Errorf("ParseFile = %v", err)
	}
}
