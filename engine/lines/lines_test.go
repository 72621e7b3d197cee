package lines

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func apply(e Edit) string {
	var out []string
	at := 0
	for _, h := range e.Hunks {
		out, at = slices.Concat(out, e.Old[at:h.Span[0]], h.Added), h.Span[1]
	}
	return strings.Join(append(out, e.Old[at:]...), "")
}

func FuzzCompare(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nc\nd", "x\na\nb\nc\n")
	f.Add("}\n\n}\n", "}\n\n}\n\n}\n", "")
	f.Add("\xff\n", "\xfe\r\n", "\xff\n")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		if got := apply(Compare(base, ours)); got != ours {
			t.Errorf("the edit gives %q", got)
		}
		if got, clean := Merge(base, ours, base); !clean || got != ours {
			t.Errorf("merging with no change gives %q", got)
		}
		one, clean := Merge(base, ours, theirs)
		if other, alsoClean := Merge(base, theirs, ours); one != other || clean != alsoClean {
			t.Errorf("the order of the sides matters: %q, %q", one, other)
		}
	})
}

// The hash must stay the same when the base changes other parts of the file, also
// where repeated lines leave the place of an insertion open.
func TestHashIgnoresTheBase(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		function := func(name string) string { return fmt.Sprintf("func %s() {\n\treturn\n}\n\n", name) }
		file := func(base, own []int) string {
			var text strings.Builder
			for i := range 12 {
				text.WriteString(function(fmt.Sprint("old", i)))
				if slices.Contains(own, i) {
					text.WriteString(function(fmt.Sprint("own", i)))
				}
				if slices.Contains(base, i) {
					text.WriteString(strings.Repeat(function(fmt.Sprint("base", i)), i+1))
				}
			}
			return text.String()
		}
		places := random.Perm(12)
		base, own := places[:3], places[3:5]
		if Compare(file(nil, nil), file(nil, own)).Hash() != Compare(file(base, nil), file(base, own)).Hash() {
			t.Errorf("seed %d: the hash changed with the base", seed)
		}
	}
}

func TestHashSeesOrder(t *testing.T) {
	if Compare("a\n", "a\ncheck\nact\n").Hash() == Compare("a\n", "a\nact\ncheck\n").Hash() {
		t.Error("swapped lines hash alike")
	}
}

func TestMerge(t *testing.T) {
	if got, clean := Merge("1\n2\n3\n", "one\n2\n3\n", "1\n2\nthree\n"); !clean || got != "one\n2\nthree\n" {
		t.Errorf("separate edits give %q, %t", got, clean)
	}
	if _, clean := Merge("1\n2\n3\n", "one\n2\n3\n", "1\ntwo\n3\n"); clean {
		t.Error("neighbouring edits merged")
	}
}
