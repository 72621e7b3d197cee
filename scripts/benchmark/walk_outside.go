//go:build bench

package main

import (
	"bufio"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
	"slices"
	"time"

	"git-tenon/engine/jira/jiratest"
)

// The commands of the walk that talk to something besides git.

// syncJournal sends the queued entries to a stand-in for Jira on loopback.
func (w *walk) syncJournal(issue string) {
	site := jiratest.New(jiratest.Cloud, jiratest.Issue{Key: issue, Status: "To Do"})
	w.feed(&repo{dir: w.dir, env: slices.Concat(w.env, site.Env())}, "journal sync  --issue "+issue, "")
	if site.Close(); len(site.Issue(issue).Comments) == 0 {
		log.Fatal("journal sync posted nothing")
	}
}

// startDashboard times from the start of the process to the end of its first page.
func (w *walk) startDashboard() {
	began := time.Now()
	address, stop := w.serve(w.args("dashboard  --no-open")...)
	response, err := (&http.Client{Jar: must(cookiejar.New(nil))}).Get(address)
	check(err)
	must(io.Copy(io.Discard, response.Body))
	w.record("dashboard", time.Since(began))
	check(response.Body.Close())
	if stop(); response.StatusCode != http.StatusOK {
		log.Fatalf("the dashboard answered %s", response.Status)
	}
}

// serve starts a dashboard, and finds its sign-in address in the text or JSON that it prints.
func (r *repo) serve(args ...string) (address string, stop func()) {
	server := r.command("git-tenon", args...)
	lines := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	for url := regexp.MustCompile(`http://[^\s"]+`); address == ""; {
		address = url.FindString(must(lines.ReadString('\n')))
	}
	return address, func() {
		check(server.Process.Signal(os.Interrupt))
		check(server.Wait())
	}
}
