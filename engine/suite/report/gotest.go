package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

const maxGoOutput = 16 << 10

// goPackage is a package whose verdict has not come yet.
type goPackage struct {
	// running holds what each unfinished test has printed; "" is the package itself.
	running map[string][]byte
	failed  bool
}

// readGo reads the events that `go doc test2json` describes.
func readGo(r io.Reader, log io.Writer) ([]Case, error) {
	var cases []Case
	open := map[string]*goPackage{}
	scanner := lines(r)
	for n := 1; scanner.Scan(); n++ {
		if !bytes.HasPrefix(scanner.Bytes(), []byte("{")) {
			continue // the go command's own messages, after 2>&1
		}
		var e struct{ Action, Package, Test, Output string }
		if err := json.Unmarshal(scanner.Bytes(), &e); err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		if e.Action == "build-output" {
			fmt.Fprint(log, e.Output)
		}
		if e.Action == "build-output" || e.Action == "build-fail" {
			continue
		}
		if open[e.Package] == nil {
			open[e.Package] = &goPackage{running: map[string][]byte{}}
		}
		pkg := open[e.Package]
		finish := func(test string, status Status) {
			if status == Failed {
				pkg.failed = true
				fmt.Fprintf(log, "%s", pkg.running[test])
			}
			delete(pkg.running, test)
			cases = append(cases, Case{File: e.Package, Name: test, Status: status})
		}
		switch {
		case e.Action != "pass" && e.Action != "fail" && e.Action != "skip":
			if len(pkg.running[e.Test]) < maxGoOutput {
				pkg.running[e.Test] = append(pkg.running[e.Test], e.Output...)
			}
		case e.Test != "":
			finish(e.Test, map[string]Status{"pass": Passed, "fail": Failed, "skip": Skipped}[e.Action])
		case e.Action == "fail":
			// A timeout or os.Exit leaves tests unfinished; a build error has none at all.
			for _, test := range slices.Backward(slices.Sorted(maps.Keys(pkg.running))) {
				if test != "" {
					finish(test, Failed)
				}
			}
			if !pkg.failed {
				finish("", Failed)
			}
			fallthrough
		default:
			delete(open, e.Package)
		}
	}
	if scanner.Err() == nil && len(open) > 0 {
		return nil, errTruncated
	}
	return cases, scanner.Err()
}
