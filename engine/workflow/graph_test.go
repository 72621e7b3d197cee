package workflow

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func inertSVG(t *testing.T, svg string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if e, ok := token.(xml.StartElement); ok {
			active := func(a xml.Attr) bool { return a.Name.Local == "style" || strings.HasPrefix(a.Name.Local, "on") }
			if !slices.Contains(strings.Fields("svg title g rect path polygon text"), e.Name.Local) || slices.ContainsFunc(e.Attr, active) {
				t.Fatalf("the SVG has %v", e)
			}
		}
	}
}

func TestGraphs(t *testing.T) {
	plan := must(must(Library{}.Find(Default)).Track("lite")).Plan
	golden(t, "testdata/lite.txt", []byte(plan.Text("build")))
	golden(t, "testdata/lite.mmd", []byte(plan.Mermaid()))
	golden(t, "testdata/lite.svg", []byte(plan.SVG(SVGOptions{Current: "build", Path: []string{"open", "build", "verify", "build"}})))
}

func TestLabelsStayText(t *testing.T) {
	plan := must(parseUnnamed("w", []byte(flat(`{id: end, label: "<script>\"]\n\e[2J&"}`)))).Tracks[0].Plan
	inertSVG(t, plan.SVG(SVGOptions{}))
	if got := plan.Text(""); strings.Contains(got, "\x1b") || strings.Count(got, "\n") != 2 {
		t.Errorf("Text = %q", got)
	}
	if got := plan.Mermaid(); strings.ContainsAny(got, "<&\x1b") || strings.Count(got, `"`) != 2 {
		t.Errorf("Mermaid = %q", got)
	}
}
