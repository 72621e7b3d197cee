package report

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	tapPoint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(not )?ok\b(?: +(\d+)\b)? *(?:- )?((?:\\.|[^#])*)(?:#\s*(.*))?$`)
	})
	tapPlan      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^1\.\.(\d+)\s*(?:#.*)?$`) })
	tapDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:^|#)\s*(?:skip|todo)`) })
	tapUnescape  = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\#`, "#", `\\`, `\`) })
)

// tap reads TAP 13 and 14. A group's own line follows its indented subtests,
// or comes first and opens a brace, as Vitest writes it.
type tap struct {
	cases   []Case
	indents []int  // of each case's outermost line so far
	braces  []Case // the open groups
	starts  []int  // where each open group's cases begin
	planned int
	points  int
	hasPlan bool
	// leaf is true while the latest point is a case with no subtests.
	leaf bool
}

func readTAP(r io.Reader) ([]Case, error) {
	var t tap
	scanner := lines(r)
	yaml, afterPoint := -1, false // the indentation of the open YAML block
	for scanner.Scan() {
		line := strings.TrimSpace(scanner.Text())
		indent := len(scanner.Text()) - len(strings.TrimLeft(scanner.Text(), " \t"))
		point := tapPoint().FindStringSubmatch(line)
		switch {
		case yaml >= 0:
			if line == "..." && indent == yaml {
				yaml = -1
			} else if line == "type: 'suite'" && indent == yaml {
				t.emptyGroup()
			}
		case line == "---" && afterPoint && indent > 0:
			yaml = indent
		case indent > 4*maxDepth && point != nil || len(t.braces) > maxDepth:
			return nil, errTooDeep
		case point != nil:
			t.point(point, indent)
		case line == "}" && len(t.braces) > 0:
			last := len(t.braces) - 1
			t.group(t.braces[last], t.starts[last], indent)
			t.braces, t.starts = t.braces[:last], t.starts[:last]
		case strings.HasPrefix(line, "Bail out!"):
			return nil, errors.New("the run bailed out")
		case indent == 0:
			if plan := tapPlan().FindStringSubmatch(line); plan != nil {
				n, err := strconv.Atoi(plan[1])
				if err != nil {
					return nil, err
				}
				t.planned, t.hasPlan = t.planned+n, true
			}
		}
		afterPoint = point != nil
	}
	switch {
	case scanner.Err() != nil:
		return nil, scanner.Err()
	case yaml >= 0 || len(t.braces) > 0:
		return nil, errTruncated
	case !t.hasPlan:
		return nil, errors.New("it has no plan line (1..N), so it may be cut short")
	case t.planned != t.points:
		return nil, fmt.Errorf("it plans %d tests and has %d", t.planned, t.points)
	}
	return t.cases, nil
}

func (t *tap) point(match []string, indent int) {
	c := Case{Name: tapUnescape().Replace(strings.TrimSpace(match[3])), Status: Passed}
	if c.Name == "" {
		c.Name = match[2]
	}
	if match[1] != "" {
		c.Status = Failed
	}
	// TAP forgives a failing TODO, but not a failure that calls itself skipped.
	if tapDirective().MatchString(match[4]) && (c.Status == Passed || strings.Contains(strings.ToLower(match[4]), "todo")) {
		c.Status = Skipped
	}
	if indent == 0 {
		t.points++
	}
	if strings.HasPrefix(match[4], "time=") && strings.HasSuffix(match[4], " {") || c.Status == Skipped && strings.HasSuffix(match[4], " {") {
		t.braces, t.starts, t.leaf = append(t.braces, c), append(t.starts, len(t.cases)), false
		return
	}
	first := len(t.cases)
	for first > 0 && t.indents[first-1] > indent {
		first--
	}
	if t.leaf = first == len(t.cases); t.leaf {
		t.cases, t.indents = append(t.cases, c), append(t.indents, indent)
	} else {
		t.group(c, first, indent)
	}
}

// group puts the cases from first on under c, which counts only if it alone failed.
func (t *tap) group(c Case, first, indent int) {
	for i := first; i < len(t.cases); i++ {
		t.cases[i].Name, t.indents[i] = join(c.Name, t.cases[i].Name), indent
	}
	if c.Status == Failed && !anyFailed(t.cases[first:]) {
		t.cases, t.indents = append(t.cases, c), append(t.indents, indent)
	}
	t.leaf = false
}

// emptyGroup takes back a point that node's runner marks as a describe block.
func (t *tap) emptyGroup() {
	if last := len(t.cases) - 1; t.leaf && t.cases[last].Status == Passed {
		t.cases[last].Status = Skipped
	}
}
