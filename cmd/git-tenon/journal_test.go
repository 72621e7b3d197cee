package main

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-tenon/engine/jira/jiratest"
	"git-tenon/engine/journal"
)

func TestJournal(t *testing.T) {
	runScripts(t, "journal", func(params *testscript.Params) {
		params.Cmds["swap"], params.Cmds["brief-enough"] = scriptSwap, scriptBriefEnough
	})
}

// swap FILE OLD NEW: edits a file as a person would. \n in NEW is a line break.
func scriptSwap(ts *testscript.TestScript, _ bool, args []string) {
	before := ts.ReadFile(args[0])
	if !strings.Contains(before, args[1]) {
		ts.Fatalf("%s does not have %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(before, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o644))
}

// brief-enough: stdout is within resume's limit.
func scriptBriefEnough(ts *testscript.TestScript, _ bool, _ []string) {
	if size := len(ts.ReadFile("stdout")); size > journal.MaxBriefing {
		ts.Fatalf("stdout has %d bytes", size)
	}
}

// TestJournalJira runs its scripts against a stand-in for each kind of site.
// That has the epic SHOP-1, with the stories SHOP-2 to SHOP-121.
func TestJournalJira(t *testing.T) {
	for name, flavour := range map[string]jiratest.Flavour{"cloud": jiratest.Cloud, "data-center": jiratest.DataCenter} {
		t.Run(name, func(t *testing.T) {
			runScripts(t, "journal-jira", withSetup(func(env *testscript.Env) error {
				site := jiratest.New(flavour, jiratest.Issue{Key: "SHOP-1", Title: "Checkout", Status: "To Do"})
				for n := 2; n <= 121; n++ {
					site.Put(jiratest.Issue{Key: fmt.Sprint("SHOP-", n), Title: fmt.Sprint("Story ", n), Description: "As a buyer", Status: "To Do", Epic: "SHOP-1"})
				}
				env.Defer(site.Close)
				env.Vars, env.Values["site"] = append(env.Vars, site.Env()...), site
				return nil
			}), func(params *testscript.Params) { params.Cmds["site"] = scriptSite })
		})
	}
}

// site show KEY | requests | fail STATUS METHOD PATH [applied]: looks at the
// stand-in, or spoils its next such request. Status 0 drops the connection.
func scriptSite(ts *testscript.TestScript, _ bool, args []string) {
	switch site := ts.Value("site").(*jiratest.Server); args[0] {
	case "show":
		issue := site.Issue(args[1])
		fmt.Fprintf(ts.Stdout(), "%s, %d moves, %d comments\n%s\n", issue.Status, issue.Moves, len(issue.Comments), issue.Comments)
	case "requests":
		fmt.Fprintln(ts.Stdout(), len(site.Requests()))
	default:
		status, err := strconv.Atoi(args[1])
		ts.Check(err)
		site.Inject(jiratest.Fault{Status: status, Method: args[2], Path: args[3], Apply: len(args) > 4, Header: http.Header{"Retry-After": {"1"}}})
	}
}
