package main

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"git-tenon/engine/testenv"
)

const reviewedWorkflow = `name: reviewed
steps:
  - id: write
    transitions: [{event: written, to: read}]
  - id: read
    gate: review
    transitions: [{event: accepted, to: done}, {event: rejected, to: write}]
  - id: done
`

// reviewedRepo has the Change "work" in step write, with a document committed.
func reviewedRepo(t *testing.T) *testenv.Repository {
	t.Helper()
	repo := scratchRepo(t)
	repo.Write(".pipeline/workflows/reviewed.yaml", reviewedWorkflow)
	repo.Commit("Start")
	repo.Git("tenon", "init", "work", "--workflow", "reviewed", "--branch", "work")
	repo.Write("plan.md", "# The plan\n\n| a |\n|--:|\n| 1 |\n")
	repo.Commit("Plan")
	return repo
}

func requireText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Fatalf("%q is not in:\n%s", want, got)
		}
	}
}

func contentOf(t *testing.T, repo *testenv.Repository, name string) string {
	t.Helper()
	data, err := os.ReadFile(repo.Path(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestDashboardReview(t *testing.T) {
	repo := reviewedRepo(t)
	b := openDashboard(t, repo)
	b.see("[data-step=write] .card", "work")

	// Coming back to the tab drops its request for news, and must make another.
	b.until(`document.dispatchEvent(new Event("visibilitychange"))`)
	repo.Git("tenon", "advance")
	b.see("[data-step=read] .card", "work")
	b.fill(".search", "nothing")
	b.see(".empty", "No Change matches")
	b.fill(".search", "WORK read")
	b.do(chromedp.KeyEvent("\r\r")) // to the first card, and into it
	b.see(".todo .current", "read")
	b.see(".edge.taken", "written")
	b.see(".diff .added", "# The plan")
	b.see(".blockers", "git tenon document read")

	b.click(".tabs a", "Documents")
	b.see(".markdown h1", "The plan")
	requireText(t, repo.Git("tenon", "document", "status", "--json"), `"read": false`)
	b.press("Mark as read")
	b.see(".ready", "approval")

	// Work that arrives under the reviewer's eyes is not approved unseen.
	repo.Write("late.txt", "A late line.\n")
	repo.Commit("Late")
	b.see(".notice", "The work has changed")
	b.press("Approve")
	b.see(".notice.bad", "changed since it was shown")
	b.press("Show the new version")
	b.click(".tabs a", "Files")
	b.see(".diff .added", "A late line.")

	b.fill("[aria-label=Comment]", "Not yet")
	b.press("Send back to write")
	b.see(".todo .current", "write")
	repo.Git("tenon", "advance")
	b.press("Approve")
	b.see(".review", "approved")
	repo.Git("tenon", "advance")
	b.press("Finish")
	b.click(".tabs a", "Timeline")
	b.see(".timeline blockquote", "Not yet")

	b.do(chromedp.KeyEvent("gb?"))
	b.see("dialog", "Keyboard shortcuts")
	b.press("Close")
	b.click(".tabs a", "Ended")
	b.see("td", "finished")
	b.visit("board/report")
	b.see(".chart", "write")
}

func TestDashboardShowsWhatIsApproved(t *testing.T) {
	repo := reviewedRepo(t)
	repo.Write("plan.md", "# First\n\n<details>\nDrop the table.\n</details>\n\nA Vec<String>.\n")
	repo.Commit("More")
	repo.Git("tenon", "advance")
	b := openDashboard(t, repo)
	b.visit("change/work/documents")
	b.see(".markdown", "Drop the table.")
	b.see(".markdown", "Vec<String>")

	// A whole round passes while the reviewer is in another tab.
	hide := func(hidden string) {
		b.until(`Object.defineProperty(document, "hidden", {value: ` + hidden + `, configurable: true}).dispatchEvent(new Event("visibilitychange"))`)
	}
	hide("true")
	repo.Git("tenon", "document", "read", "all")
	repo.Git("tenon", "review", "acknowledge", "--event", "rejected")
	repo.Git("tenon", "transition", "rejected")
	repo.Write("plan.md", "# Second\n")
	repo.Commit("Again")
	repo.Git("tenon", "advance")
	hide("false")
	b.see(".notice", "The work has changed")
	b.see(".markdown h1", "First")
	b.see("button:disabled", "Mark as read")

	b.until(`window.fetch = (real => (url, init) => url.includes("change/document") ? new Promise(() => {}) : real(url, init))(fetch)`)
	b.press("Show the new version")
	b.until(`document.querySelector(".loading") && !document.querySelector(".markdown")`)
}

func TestDashboardMovesFromGateToGate(t *testing.T) {
	repo := scratchRepo(t)
	repo.Write(".pipeline/workflows/w.yaml", "name: w\nsteps:\n  - {id: one, gate: review, transitions: [{event: next, to: two}]}\n  - {id: two, gate: review}\n")
	repo.Commit("Start")
	repo.Git("tenon", "init", "work", "--workflow", "w", "--branch", "work")
	b := openDashboard(t, repo)
	b.visit("change/work")
	b.press("Approve")
	b.press("Advance to two")
	b.see(".todo .current", "two")

	// The second half of a double click on Advance lands on the next gate's Approve.
	b.until(find+`?.dispatchEvent(new MouseEvent("click", {detail: 2}))`, "button:enabled", "Approve")
	b.see("button:enabled", "Approve")
}

func TestDashboardBuildsAWorkflow(t *testing.T) {
	repo := scratchRepo(t)
	repo.Commit("Start")
	b := openDashboard(t, repo)
	b.see(".empty", "No active Changes")
	b.visit("workbench")
	b.fill(fieldNamed("New Workflow"), "release\r")
	b.fill(fieldNamed("New Track"), "docs\r")
	b.see(".tabs [aria-current]", "docs")
	b.fill(fieldNamed("Id"), "shape\t")
	b.fill(fieldNamed("New step"), "ship\r")
	b.fill(fieldNamed("New step"), "prove\r")
	b.see(".node.current", "prove")
	b.click("[aria-label='Move the step up']", "")
	b.see(".node.current[data-step='1']", "prove")
	b.choose("Gate", "review")
	b.choose("Test level", "plan")
	b.fill(fieldNamed("Search skills"), "tenon-verify\r")
	b.choose("Add a guard", "required-output")
	b.see(".problems", "path")
	b.fill(fieldNamed("path"), "docs/*.md\t")
	b.see(".source .badge", "valid")
	b.drag("[data-step='1'] .port", "[data-step='0'] rect")
	b.fill(fieldNamed("Event"), "redo\t")
	b.press("Settings")
	b.fill(fieldNamed("Keywords"), "changelog\rrelease note\t")
	b.choose("Spec", "none")

	b.fill(fieldNamed("New Track"), "code\r")
	b.see(".tabs [aria-current]", "code")
	b.fill(fieldNamed("New step"), "spare\r")
	b.fill(fieldNamed("New step"), "merge\r")
	b.see(".node.current", "merge")
	b.click(".node", "spare")
	b.until(`(e => e && (e.click(), e.click(), true))(`+find+`)`, "[aria-label='Remove the step']", "") // a double click removes one
	b.press("Review and save")
	b.see("dialog .added", "redo")
	b.click("dialog button:enabled", "Save")
	b.see(".notice", "Saved")

	const file = ".pipeline/workflows/release.yaml"
	const want = `name: release
tracks:
  docs:
    steps:
      - id: shape
        transitions:
          - event: shape-complete
            to: prove
      - id: prove
        gate: review
        test: plan
        transitions:
          - event: prove-complete
            to: ship
          - event: redo
            to: shape
        skills:
          - id: tenon-verify
        guards:
          - type: required-output
            path: docs/*.md
      - id: ship
    spec: none
    route:
      keywords: [changelog, release note]
  code:
    steps:
      - id: build
        transitions:
          - event: build-complete
            to: merge
      - id: merge
`
	if got := contentOf(t, repo, file); got != want {
		t.Fatalf("saved:\n%s", got)
	}
	repo.Git("tenon", "init", "notes", "--workflow", "release", "--track", "code")

	b.press("Settings")
	b.press("Delete this Track")
	b.see(".problems", "1 active Change: notes")
	b.press("Undo")
	b.see(".source .badge", "valid")

	b.fill(fieldNamed("Label"), "Mine\t")
	b.see(".badge", "unsaved")
	repo.Write(file, "# Theirs.\n"+want)
	b.see(".notice", "changed on disk")
	b.press("Review and save")
	b.click("dialog button:enabled", "Save")
	b.see(".notice.bad", "not overwritten")
	b.press("Discard")
	b.see("[aria-label=YAML]", "# Theirs.")

	b.fill("[aria-label=YAML]", "name: release\rsteps: [{id: typed}]")
	b.see(".node", "typed")
	b.press("Discard")
	b.visit("")
	b.see("[data-step=build] .card", "notes")
}

func TestDashboardRunsAChain(t *testing.T) {
	repo := scratchRepo(t)
	repo.Commit("Start")
	b := openDashboard(t, repo)
	b.visit("chains")
	b.fill(fieldNamed("New Chain"), "checks\r")
	b.press("+ Command")
	b.fill(fieldNamed("Command"), "touch declined")
	b.click(fieldNamed("Required"), "")
	b.press("+ Command")
	b.fill("[data-step='1'] "+fieldNamed("Command"), "echo out$((6*7)); until test -f go; do sleep 0.1; done")
	b.press("+ Skill")
	b.fill(fieldNamed("Skill"), "verif")
	b.click(".found button", "tenon-verify")
	b.see(fieldNamed("Skill"), "tenon-verify")
	b.click("[data-step='2'] [aria-label='Remove the step']", "")
	b.press("Save Chain")

	b.click(".run h2 button:enabled", "Run")
	b.see(".run [role=alert]", "touch declined")
	b.press("Don’t run")
	b.see(".run [role=alert]", "echo out")
	b.press("Run once")
	b.see(".output", "out42")
	b.see(".run [role=status]", "running")
	repo.Write("go", "")
	b.see(".run [role=status]", "passed")
	if _, err := os.Stat(repo.Path("declined")); err == nil {
		t.Error("the declined command ran")
	}

	// "Once" left no trust behind, so an unattended run is held.
	b.visit("chains")
	out, _ := repo.Try("git", "tenon", "run", "checks")
	requireText(t, out, "held")
	b.see(".waiting", "touch declined")
	b.press("Trust")
	b.until(`!document.querySelector(".waiting")`)
	_, _ = repo.Try("git", "tenon", "run", "checks")
	contentOf(t, repo, "declined")
}

func TestDashboardFollowsARunner(t *testing.T) {
	repo := scratchRepo(t)
	repo.Env = append(repo.Env, "TENON_TRUST=1")
	repo.Write(".pipeline/workflows/night.yaml", "name: night\ntracks: {t: {automation: {eligible: true}, steps: [{id: a, guards: [{type: field-nonempty, field: f}]}]}}\n")
	repo.Write("WORKFLOW.md", `---
agent:
  command: echo "<b>first$((1+1))"; until test -f "$HOME/go"; do sleep 0.1; done; echo "second$((1+1))"
---
`)
	repo.Commit("Start")
	repo.Git("tenon", "init", "work", "--workflow", "night", "--branch", "work")
	repo.Git("switch", "main")
	b := openDashboard(t, repo)
	b.visit("board/queue")
	b.see(".empty", "git tenon afk enqueue")

	repo.Git("tenon", "afk", "enqueue", "work")
	b.see("td", "queued")
	keepRunning(t, repo.Command(binDir+"/git-tenon", "afk", "run"))
	b.see("td", "running")
	b.see(".output", "<b>first2")
	repo.Write(repo.Home+"/go", "")
	b.see(".output", "second2")
}

func TestDashboardKeepsTextInert(t *testing.T) {
	const tag = `<img src=x onerror=window.ran=1><script>window.ran=1<\u002fscript>`
	evil := strings.ReplaceAll(tag, `\u002f`, "/")
	repo := scratchRepo(t)
	repo.Env = append(repo.Env, "GIT_AUTHOR_EMAIL=&lt;b&gt;@example.com", "TENON_TRUST=1")
	repo.Write(".pipeline/workflows/w.yaml", strings.ReplaceAll(`name: w
description: "TAG"
tracks:
  t:
    label: "TAG"
    automation: {eligible: true}
    steps:
      - id: a
        label: "TAG"
        prompt: "TAG"
        gate: review
        guards: [{type: field-equals, field: f, value: "TAG"}]
        tests: [{id: own, label: "TAG", command: "true", required: false}]
`, "TAG", tag))
	repo.Write(".warden/workflows/c.yaml", strings.ReplaceAll("name: c\ndescription: \"TAG\"\nsteps:\n  - {name: \"TAG\", kind: command, ref: \"echo 'TAG'\"}\n", "TAG", tag))
	repo.Commit("Start")
	repo.Git("tenon", "init", "x", "--workflow", "w", "--title", evil, "--branch", "b<script>")
	repo.Write("<img src=x onerror=window.ran=1>.md", evil+"\n\nText "+evil+" [a](javascript:window.ran=1) <javascript:window.ran=1> ![far](/icon.svg)\n")
	repo.Commit(evil)
	repo.Git("tenon", "set", "f", evil)
	repo.Git("tenon", "journal", "open")
	repo.Git("tenon", "journal", "decision", evil)
	repo.Git("tenon", "review", "request", "--comment", evil)
	repo.Git("tenon", "afk", "enqueue")
	repo.Write(".agents/skills/s/SKILL.md", "---\nname: s\ndescription: \""+tag+"\"\n---\nText.\n")

	b := openDashboard(t, repo)
	b.do(chromedp.EmulateViewport(375, 800)) // such long words also try the layout of a phone
	for _, page := range []struct{ path, selector, text string }{
		{"board", ".card", evil},
		{"board/queue", "td", "waiting"},
		{"change/x/files", ".diff", evil},
		{"change/x/documents", ".markdown .image", "far"},
		{"change/x/tests", "td", evil},
		{"change/x/journal", ".split > div .lines", evil},
		{"change/x/timeline", "blockquote", evil},
		{"workbench", ".card", evil},
		{"workbench/w", ".node", evil},
		{"chains", ".card", evil},
		{"chains/c", ".run h2 button:enabled", "Run"},
	} {
		b.visit(page.path)
		b.see(page.selector, page.text)
		b.until(inert)
		b.until(fitsTheScreen)
	}
	b.click(".run h2 button:enabled", "Run")
	b.see(".output", evil)
	b.press("+ Skill")
	b.see(".found", evil)
	b.until(inert)
}

const fitsTheScreen = `document.documentElement.scrollWidth <= innerWidth`

const inert = `!window.ran && !document.querySelector("main :is(script, img, [onerror], a[href^=javascript])")`
