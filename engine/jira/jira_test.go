package jira

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"git-tenon/engine/fault"
	"git-tenon/engine/jira/jiratest"
)

func environment(pairs ...string) func(string) string {
	return func(name string) (value string) {
		for _, pair := range pairs {
			if rest, ok := strings.CutPrefix(pair, name+"="); ok {
				value = rest
			}
		}
		return value
	}
}

// onBoth runs a test against each flavour, with an epic S-100 of eight stories.
func onBoth(t *testing.T, test func(*testing.T, *jiratest.Server, *Client)) {
	for name, flavour := range map[string]jiratest.Flavour{"cloud": jiratest.Cloud, "datacenter": jiratest.DataCenter} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := jiratest.New(flavour, jiratest.Issue{Key: "S-100", Status: "Done"})
			defer site.Close()
			for i := 1; i <= 8; i++ {
				site.Put(jiratest.Issue{Key: fmt.Sprint("S-", i), Title: "Pay", Description: "By card", Epic: "S-100", BlockedBy: []string{"S-100"}})
			}
			client, err := Open("", environment(site.Env()...))
			want(t, err, "")
			test(t, site, client)
		})
	}
}

func want(t *testing.T, err error, code string) {
	t.Helper()
	if code == "" && err != nil || code != "" && !fault.Is(err, code) {
		t.Fatalf("got %v, want the code %q", err, code)
	}
	if err != nil && strings.Contains(err.Error(), jiratest.Token) {
		t.Fatalf("the token is in %q", err)
	}
}

func TestReading(t *testing.T) {
	onBoth(t, func(t *testing.T, site *jiratest.Server, c *Client) {
		site.Inject(jiratest.Fault{Method: "POST", Skip: 1, Status: 200, Body: `{"issues":[],"total":8,"isLast":false,"nextPageToken":"3"}`})
		stories, err := c.Stories(t.Context(), "S-100")
		want(t, err, "")
		if len(stories) != 8 {
			t.Fatalf("got %d stories across an empty page", len(stories))
		}
		if s := stories[7]; s.Title != "Pay" || s.Description != "By card" || s.URL != site.URL+"/browse/S-8" ||
			s.Created.UTC().Hour() != 8 || !reflect.DeepEqual(s.BlockedBy, []Link{{"10000", "S-100", "Done"}}) {
			t.Errorf("got %+v", s)
		}
		_, err = c.Stories(t.Context(), "S-999")
		want(t, err, CodeNotFound)
		_, err = c.Stories(t.Context(), "not JQL")
		want(t, err, CodeRejected)

		odd := `Won't "do" \ OR key = "S-1`
		site.Put(jiratest.Issue{Key: "S-9", Status: odd})
		if found, err := c.InStatus(t.Context(), "S", []string{odd}); err != nil || len(found) != 1 || found[0].Key != "S-9" {
			t.Errorf("a quoted status found %v, %v", found, err)
		}
		if found, err := c.Issues(t.Context(), []string{"S-100", "S-999"}); err != nil || len(found) != 1 || !found[0].Done {
			t.Errorf("by key: %v, %v", found, err)
		}
		site.Inject(jiratest.Fault{Status: 200, Body: `{"issues":[],"issueErrors":[{"errorMessage":"busy"}]}`})
		if _, err := c.Issues(t.Context(), []string{"S-1"}); err == nil {
			t.Error("an issue that could not be loaded counts as gone")
		}
	})
}

func TestEndlessPagesEnd(t *testing.T) {
	onBoth(t, func(t *testing.T, site *jiratest.Server, c *Client) {
		for i := range maxPages {
			site.Inject(jiratest.Fault{Status: 200, Body: fmt.Sprintf(`{"issues":[{"key":"S-1"}],"total":99999,"nextPageToken":"%d"}`, i)})
		}
		_, err := c.Search(t.Context(), "project = S")
		want(t, err, CodeTooMany)
	})
}

func TestFaults(t *testing.T) {
	onBoth(t, func(t *testing.T, site *jiratest.Server, c *Client) {
		other := jiratest.New(jiratest.Cloud)
		defer other.Close()
		for _, test := range []struct {
			code  string
			fault jiratest.Fault
		}{
			{CodeUnauthorized, jiratest.Fault{Status: 401, Body: `{"errorMessages":["bad ` + jiratest.Token + `"]}`}},
			{CodeUnauthorized, jiratest.Fault{Status: 200, Header: http.Header{"X-Seraph-Loginreason": {"AUTHENTICATED_FAILED"}}}},
			{CodeNotFound, jiratest.Fault{Status: 404}},
			{CodeConflict, jiratest.Fault{Status: 409}},
			{CodeServer, jiratest.Fault{Status: 500, Body: jiratest.Token}},
			{CodeUnreachable, jiratest.Fault{}},
			{CodeRedirected, jiratest.Fault{Status: 307, Header: http.Header{"Location": {other.URL}}}},
			{CodeThrottled, jiratest.Fault{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}},
			{CodeThrottled, jiratest.Fault{Status: 429, Times: maxThrottles + 1, Header: http.Header{"Retry-After": {"0"}}}},
			{"", jiratest.Fault{Status: 429, Times: maxThrottles, Header: http.Header{"Retry-After": {"0"}}}},
			{CodeBadReply, jiratest.Fault{Status: 200, Body: "<html>Sign in"}},
			{CodeBadReply, jiratest.Fault{Status: 200, Body: "{}"}},
			{CodeBadReply, jiratest.Fault{Status: 200, Body: `{"issues":[],"total":0}` + strings.Repeat(" ", maxReplyBytes)}},
			{CodeBadReply, jiratest.Fault{Status: 200, Body: `{"issues":[{"key":"../x"}],"total":1}`}},
		} {
			site.Inject(test.fault)
			_, err := c.Search(t.Context(), "project = S")
			want(t, err, test.code)
		}
		if len(other.Requests()) > 0 || strings.Contains(fmt.Sprintf("%#v", c), jiratest.Token) {
			t.Error("the token got out")
		}
	})
}

func TestPostIsExactlyOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, site *jiratest.Server, c *Client) {
		var items []Item
		for i := range 8 {
			items = append(items, Item{ID: fmt.Sprint(i), Text: "same\n\nwords\n" + Item{ID: fmt.Sprint(i + 1)}.marker()})
		}
		site.Inject(jiratest.Fault{Method: "POST", Skip: 4, Apply: true})
		site.Inject(jiratest.Fault{Method: "POST", Apply: true, Skip: 4, Status: 500})
		site.Inject(jiratest.Fault{Method: "POST", Skip: 4, Status: 500})
		for _, expected := range []int{4, 5, 6, 8, 8} {
			if done, err := c.Post(t.Context(), "S-1", items...); done != expected || (err == nil) != (done == 8) {
				t.Fatalf("got %d, %v; want %d", done, err, expected)
			}
		}
		site.Inject(jiratest.Fault{Method: "GET", Skip: 1, Status: 500})
		_, err := c.Post(t.Context(), "S-1", items...)
		want(t, err, CodeServer)
		if n := len(site.Issue("S-1").Comments); n != 8 {
			t.Errorf("the issue has %d comments", n)
		}
		_, err = c.Post(t.Context(), "../S-1", items...)
		want(t, err, CodeBadKey)
	})
}

func TestTransition(t *testing.T) {
	onBoth(t, func(t *testing.T, site *jiratest.Server, c *Client) {
		site.Inject(jiratest.Fault{Method: "POST", Apply: true})
		want(t, c.Transition(t.Context(), "S-1", "in progress"), CodeUnreachable)
		want(t, c.Transition(t.Context(), "S-1", "in progress"), "")
		want(t, c.Transition(t.Context(), "S-1", "Shipped"), CodeNoTransition)
		if issue := site.Issue("S-1"); issue.Status != "In Progress" || issue.Moves != 1 {
			t.Errorf("got %+v", issue)
		}
	})
}

func TestSettings(t *testing.T) {
	dir := t.TempDir()
	open := func(file string, env ...string) (*Client, error) {
		want(t, os.WriteFile(filepath.Join(dir, "jira.yaml"), []byte(file), 0o600), "")
		return Open(dir, environment(env...))
	}
	file := "\ufeffurl: https://Jira.example.com:443/jira/\r\ntoken: " + jiratest.Token
	c, err := open(file)
	want(t, err, "")
	want(t, c.CheckSite("https://jira.example.com/jira"), "")
	for _, address := range []string{"https://jira.example.com", "https://jira.example.com.example.net/jira", "http://jira.example.com/jira"} {
		want(t, c.CheckSite(address), CodeOtherSite)
	}
	_, err = open(file, EnvSite+"=https://other.example.com")
	want(t, err, CodeNotConfigured)
	_, err = open(jiratest.Token)
	want(t, err, CodeConfig)
	for _, address := range []string{"http://jira.example.com", "jira.example.com", "https://u:" + jiratest.Token + "@example.com"} {
		_, err = open("", EnvSite+"="+address, EnvToken+"=x")
		want(t, err, CodeConfig)
	}
}

const sampleDocument = `{"type":"doc","content":[
 {"type":"paragraph","content":[{"type":"mention","attrs":{"text":"@dev"}},{"type":"hardBreak"},
  {"type":"text","text":"spec","marks":[{"type":"link","attrs":{"href":"https://example.com"}}]},
  {"type":"text","text":" by "},{"type":"date","attrs":{"timestamp":"86400000"}}]},
 {"type":"orderedList","content":[{"type":"listItem","content":[{"type":"paragraph","content":[{"type":"text","text":"a"}]},
  {"type":"taskList","content":[{"type":"taskItem","attrs":{"state":"DONE"},"content":[{"type":"text","text":"b"}]}]}]}]}]}`

func TestDocumentToText(t *testing.T) {
	var got richText
	want(t, json.Unmarshal([]byte(sampleDocument), &got), "")
	if got != "@dev\nspec (https://example.com) by 1970-01-02\n\n1. a\n  - [x] b" {
		t.Errorf("got %q", got)
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add(sampleDocument)
	f.Add("{NoFormat} *bold* [~admin] !image.png!\n\n{noformat:x}")
	f.Fuzz(func(t *testing.T, text string) {
		_ = json.Unmarshal([]byte(text), new(richText)) // must not panic
		if got := document(text).Content[0].plain(); got != text {
			t.Errorf("the document reads %q", got)
		}
		if wiki := strings.ToLower(wikiLiteral(text)); strings.Count(wiki, "{noformat") != 2 || strings.Contains(wiki, "[~") {
			t.Errorf("live markup in %q", wiki)
		}
	})
}
