package chain

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"git-tenon/engine/fault"
)

// tree makes files from names and contents. A name with no slash is a Chain, given by its steps.
func tree(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		name, content := pairs[i], pairs[i+1]
		if !strings.Contains(name, "/") {
			name, content = ".warden/workflows/"+name+".yaml", "steps:\n"+content
		}
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

func step(kind Kind, ref string, more ...string) string {
	return fmt.Sprintf("- {%s}\n", strings.Join(append([]string{fmt.Sprintf("kind: %s, ref: %q", kind, ref)}, more...), ", "))
}

func load(t testing.TB, pairs ...string) *Chain {
	t.Helper()
	c, err := Library{Project: tree(pairs...)}.Load("a")
	check(t, err)
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// nested is a Chain "a" with that many levels below it, each naming the next width times.
func nested(levels, width int) []string {
	var pairs []string
	name := "a"
	for range levels {
		pairs = append(pairs, name, strings.Repeat(step(KindChain, name+"a"), width))
		name += "a"
	}
	return append(pairs, name, step(KindCommand, "true"))
}

func TestLookupOrder(t *testing.T) {
	content := "\ufeffsteps:\r\n" + step(KindCommand, "true")
	project := tree(".warden/workflows/a.yaml", content, ".agents/workflows/a.yml", content)
	home := tree(".warden/workflows/a.yml", content, ".agents/workflows/a.yaml", content)
	for _, want := range []string{".warden/workflows/a.yaml", ".agents/workflows/a.yml", "~/.warden/workflows/a.yml", "~/.agents/workflows/a.yaml"} {
		entries, err := Library{Project: project, Home: home}.List()
		if err != nil || len(entries) != 1 || entries[0].Err != nil || entries[0].Chain.File != want {
			t.Fatalf("want %s: %+v, %v", want, entries, err)
		}
		if name, own := strings.CutPrefix(want, "~/"); own {
			delete(home, name)
		} else {
			delete(project, name)
		}
	}
	if _, err := (Library{Project: project}).Load("a"); !fault.Is(err, "unknown-chain") {
		t.Errorf("got %v", err)
	}
}

func TestProblems(t *testing.T) {
	for _, tc := range []struct {
		files       []string
		place, want string
	}{
		{[]string{"a", "- kind: command"}, "a.yaml:2:", `"ref" is missing`},
		{[]string{"a", "- kind: workflow"}, "a.yaml:2:", `"ref" is missing`},
		{[]string{"a", step("comand", "x")}, "a.yaml:2:", `did you mean "command"`},
		{[]string{"a", step(KindCommand, "x", "requird: false")}, "a.yaml:2:", "unknown key"},
		{[]string{"a", step(KindCommand, "x", "output: loud")}, "a.yaml:2:", "deliverable"},
		{[]string{"a", "  []"}, "a.yaml:2:", "at least one step"},
		{[]string{"a", step(KindCommand, "x") + "name: b"}, "a.yaml:3:", "not the file's"},
		{[]string{"a", step(KindSkill, "audt"), ".claude/skills/audit/SKILL.md", "x"}, "a.yaml:2:", `did you mean "audit"`},
		{[]string{"a", step(KindSkill, "../x"), ".agents/x/SKILL.md", "x"}, "a.yaml:2:", "no skill"},
		{[]string{"a", step(KindChain, "b", "required: false"), "b", step(KindChain, "c")}, "b.yaml:2:", `no Chain "c"`},
		{[]string{"a", step(KindChain, "b"), "b", step(KindChain, "a")}, "b.yaml:2:", "cycle: a -> b -> a"},
		{[]string{"a", step(KindCommand, "x"), ".warden/workflows/a.yml", ""}, "a.yml", "keep one"},
		{nested(6, 1), "/aaaaaa.yaml:2:", "at most 5 deep"},
		{nested(20, 1), "/aaaaaa.yaml:2:", "at most 5 deep"},
		{nested(5, 400), "/a.yaml:2:", "limit of 10000 steps"},
	} {
		_, err := Library{Project: tree(tc.files...)}.Load("a")
		if got := fmt.Sprint(err); !strings.Contains(got, tc.place) || !strings.Contains(got, tc.want) || strings.Contains(got, "\n") {
			t.Errorf("want %s %s, got %v", tc.place, tc.want, err)
		}
	}
}

func TestDiamondListsACommandOnce(t *testing.T) {
	if got := load(t, nested(5, 5)...).Commands(""); len(got) != 1 || got[0].Source != ".warden/workflows/aaaaaa.yaml:2" {
		t.Errorf("got %v", got)
	}
}

func TestDigest(t *testing.T) {
	of := func(agent, skill string, more ...string) string {
		return load(t, "a", step(KindChain, "b"), "b", step(KindSkill, "s", more...), ".agents/skills/s/SKILL.md", skill).Digest(agent)
	}
	base := of("cat", "x\n")
	if of("cat", "x\r\n", "name: label", "required: true") != base {
		t.Error("spelling changed the digest")
	}
	for i, other := range []string{of("tac", "x\n"), of("cat", "y\n"), of("cat", "x\n", "required: false")} {
		if other == base {
			t.Errorf("change %d left the digest alone", i)
		}
	}
}

func TestSkills(t *testing.T) {
	library := Library{
		Project: tree(".claude/skills/audit/SKILL.md", "---\r\ndescription: Find Security holes\r\nx: 1\r\n---\r\n", ".claude/skills/README.md", ""),
		Home:    tree(".agents/skills/audit/SKILL.md", "", ".agents/skills/plug:notes/SKILL.md", ""),
		Shipped: tree("audit/SKILL.md", "", "plan/SKILL.md", ""),
	}
	for query, want := range map[string]string{
		"":               ".claude/skills/audit/SKILL.md shipped:plan/SKILL.md ~/.agents/skills/plug:notes/SKILL.md",
		"security AUDIT": ".claude/skills/audit/SKILL.md",
	} {
		skills, err := library.Skills(query)
		check(t, err)
		var files []string
		for _, skill := range skills {
			files = append(files, skill.File)
		}
		if got := strings.Join(files, " "); got != want {
			t.Errorf("%q: %s", query, got)
		}
	}
}

func TestExport(t *testing.T) {
	dir := t.TempDir()
	c := load(t, "a", step(KindCommand, "echo '!`x`'")+"description: \"Say: \\\"hi\\\"\\n---\\n!`x`\"")
	for _, want := range []int{2, 0} {
		if written, err := c.Export(dir); err != nil || len(written) != want {
			t.Fatalf("wrote %v, %v", written, err)
		}
	}
	for _, file := range c.Files() {
		if strings.Contains(file.Content, "!`") || describe(file.Content) != `Say: "hi" --- !'x'` || !strings.Contains(file.Content, "`git tenon run a`") {
			t.Errorf("%s:\n%s", file.Path, file.Content)
		}
	}
	if _, err := (Library{Project: os.DirFS(dir)}).Skill("a"); !fault.Is(err, "unknown-skill") {
		t.Errorf("an exported Chain as a skill: %v", err)
	}

	own := filepath.Join(dir, ".claude/commands/a.md")
	check(t, os.WriteFile(own, []byte("mine"), 0o600))
	written, err := load(t, "a", step(KindCommand, "true")).Export(dir)
	if kept, _ := os.ReadFile(own); string(kept) != "mine" || len(written) != 1 || !fault.Is(err, "not-generated") {
		t.Errorf("kept %q, wrote %v, %v", kept, written, err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(step(KindChain, "b"), step(KindChain, "a")+step(KindCommand, "x"))
	f.Add(step(KindChain, "b"), step(KindCommand, "x"))
	f.Fuzz(func(t *testing.T, a, b string) {
		if c, err := (Library{Project: tree("a", a, "b", b)}).Load("a"); err == nil && len(c.Commands("agent")) == 0 {
			t.Error("a valid Chain runs nothing")
		}
	})
}
