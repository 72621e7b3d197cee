package jira

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// The codes of this package's faults.
const (
	CodeNotConfigured = "jira-not-configured"
	CodeConfig        = "jira-config"
	CodeOtherSite     = "jira-other-site"
	CodeBadKey        = "jira-bad-key"
	CodeUnauthorized  = "jira-unauthorized"
	CodeForbidden     = "jira-forbidden"
	CodeNotFound      = "jira-not-found"
	CodeConflict      = "jira-conflict"
	CodeRejected      = "jira-rejected"
	CodeThrottled     = "jira-throttled"
	CodeRedirected    = "jira-redirected"
	CodeServer        = "jira-server-error"
	CodeUnreachable   = "jira-unreachable"
	CodeBadReply      = "jira-bad-reply"
	CodeTooMany       = "jira-too-many"
	CodeNoTransition  = "jira-no-transition"
)

// refusal turns an unsuccessful answer into a fault.
func (c *Client) refusal(response *http.Response, body []byte) error {
	status := response.StatusCode
	// Where anonymous access is allowed, Jira answers a bad token with an
	// empty result or a 404, and admits the cause only in this header.
	if strings.Contains(response.Header.Get("X-Seraph-LoginReason"), "AUTHENTICATED_FAILED") {
		status = http.StatusUnauthorized
	}
	var code, hint string
	switch {
	case status < 300:
		return nil
	case status < 400:
		code, hint = CodeRedirected, "redirects are not followed: set "+EnvSite+" to the site's final address"
	case status == http.StatusUnauthorized:
		code, hint = CodeUnauthorized, "check "+EnvToken+"; Jira Cloud also needs "+EnvEmail+", and Data Center needs it unset"
	case status == http.StatusForbidden:
		code, hint = CodeForbidden, "ask a Jira administrator for the permission"
	case status == http.StatusNotFound:
		code, hint = CodeNotFound, "check the issue key, and that your account may see the issue"
	case status == http.StatusConflict:
		code, hint = CodeConflict, "someone changed the issue at the same moment: try again"
	case status < 500:
		code, hint = CodeRejected, "correct what Jira names, then try again"
	default:
		code, hint = CodeServer, "try again later"
	}
	return fault.New(code, "Jira answered %d %s to %s %s%s", status, http.StatusText(status),
		response.Request.Method, response.Request.URL.Path, c.reasons(body)).WithHint("%s", hint)
}

// reasons quotes Jira's own explanation. Any other body, such as a proxy's
// page that may echo the request's headers, is left out.
func (c *Client) reasons(body []byte) string {
	var reply struct {
		Messages []string          `json:"errorMessages"`
		Fields   map[string]string `json:"errors"`
	}
	if json.Unmarshal(body, &reply) != nil {
		return ""
	}
	for _, field := range slices.Sorted(maps.Keys(reply.Fields)) {
		reply.Messages = append(reply.Messages, fmt.Sprintf("%s: %s", field, reply.Fields[field]))
	}
	if len(reply.Messages) == 0 {
		return ""
	}
	return ": " + c.quote(strings.Join(reply.Messages, "; "))
}

// quote makes words that came from the network fit for an error message.
func (c *Client) quote(s string) string { return text.Line(text.Cut(c.redact(s), 400)) }

func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(CodeUnreachable, "no complete answer from Jira: %s", c.quote(err.Error())).
		WithHint("check the connection and try again; nothing will be posted twice")
}

func (c *Client) badReply(what string) error {
	return fault.New(CodeBadReply, "the answer from %s %s", c.site, what).
		WithHint("check that %s is the address of a Jira site", EnvSite)
}
