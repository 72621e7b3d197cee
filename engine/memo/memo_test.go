package memo

import (
	"errors"
	"testing"
)

func TestKeepsWhatIsStillUsed(t *testing.T) {
	m, worked := &Memo{}, ""
	get := func(name string, failure error) {
		t.Helper()
		got, err := Get(m, name, func() (string, error) {
			worked += name
			return name, failure
		})
		if got != name || !errors.Is(err, failure) {
			t.Fatalf("%s gave %q, %v", name, got, err)
		}
	}
	get("a", nil)
	get("b", nil)
	get("c", errors.ErrUnsupported)
	m.Sweep()
	get("a", nil)
	m.Sweep()
	get("a", nil)
	get("b", nil)
	get("c", nil)
	if worked != "abcbc" {
		t.Errorf("worked out %s", worked)
	}
	if n, _ := Get(m, "a", func() (int, error) { return 1, nil }); n != 1 {
		t.Errorf("another type's result gave %d", n)
	}
}
