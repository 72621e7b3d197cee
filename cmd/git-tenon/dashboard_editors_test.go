package main

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// typeAfter types into a field, behind the first place that has this text.
func (b *tab) typeAfter(selector, text, keys string) {
	b.t.Helper()
	b.until(`((e, text) => e && (e.focus(), e.selectionStart = e.selectionEnd = e.value.indexOf(text) + text.length, true))(`+find+`, %s)`, selector, text, text)
	b.do(chromedp.KeyEvent(keys))
}

func TestDashboardKeepsCommasAndLineEndings(t *testing.T) {
	const (
		file   = ".pipeline/workflows/w.yaml"
		before = "name: w\r\ndescription: Old\nroute:\r\n  keywords: [\"yes, please\"]\nsteps:\n  - id: build\r\n"
	)
	repo := scratchRepo(t)
	repo.Write(file, before)
	repo.Commit("Start")
	b := openDashboard(t, repo)
	b.visit("workbench/w")
	b.press("Settings")
	b.typeAfter(fieldNamed("Keywords"), "please", "\rno, thanks\t")
	b.see("[aria-label=YAML]", "thanks")
	b.typeAfter("[aria-label=YAML]", "Old", "er")
	b.see(fieldNamed("Workflow description"), "Older")
	b.press("Review and save")
	b.click("dialog button:enabled", "Save")
	b.see(".notice", "Saved")

	want := strings.NewReplacer("Old", "Older", `"yes, please"`, `"yes, please", 'no, thanks'`).Replace(before)
	if got := contentOf(t, repo, file); got != want {
		t.Errorf("saved %q, not %q", got, want)
	}
}

func TestDashboardKeepsWhatIsTypedWhileAChainIsSaved(t *testing.T) {
	const (
		file   = ".warden/workflows/c.yaml"
		first  = "  # First.\n  - {kind: command, ref: one}\n"
		second = "  # Second.\n  - {kind: command, ref: two}\n"
	)
	repo := scratchRepo(t)
	repo.Write(file, "steps:\n"+first+second)
	repo.Commit("Start")
	b := openDashboard(t, repo)
	b.visit("chains/c")
	b.click("[aria-label='Move the step down']", "")

	b.until(`window.fetch = (real => async (url, init) => {
		if (url.includes("chain/save") && !window.release) await new Promise((resolve) => window.release = resolve);
		return real(url, init);
	})(fetch)`)
	b.press("Save Chain")
	b.typeAfter("[data-step='0'] "+fieldNamed("Command"), "two", "fold")
	b.until(`(window.release(), true)`)
	b.see("button:enabled", "Save Chain")
	if got := contentOf(t, repo, file); got != "steps:\n"+second+first {
		t.Fatalf("first saved:\n%s", got)
	}

	b.press("Save Chain")
	b.until(`!document.querySelector(".bar .badge")`)
	if got := contentOf(t, repo, file); got != "steps:\n"+strings.Replace(second, "two", "twofold", 1)+first {
		t.Errorf("then saved:\n%s", got)
	}
}
