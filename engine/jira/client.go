// Package jira owns the conversation with one Jira site, Cloud or Data Center:
// reading issues, commenting at most once, and moving issues. It knows nothing
// of git or Changes and imports only fault, text and yamlfile of ours.
package jira

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"git-tenon/engine/fault"
)

const (
	requestTimeout = time.Minute
	maxReplyBytes  = 32 << 20
	maxThrottles   = 4
	maxWait        = time.Minute
)

// Client talks to the user's site. It is safe for concurrent use.
type Client struct {
	site  *url.URL
	cloud bool
	http  *http.Client
	// The secrets live in closures, where no fmt verb or encoder can reach them.
	authorize func(*http.Request)
	redact    func(string) string
}

// Site is the address of the configured site.
func (c *Client) Site() string { return c.site.String() }

func (c *Client) endpoint(path ...string) *url.URL {
	version := "2"
	if c.cloud {
		version = "3"
	}
	return c.site.JoinPath("rest", "api", version).JoinPath(path...)
}

func (c *Client) get(ctx context.Context, address *url.URL, query url.Values, reply any) error {
	target := *address
	target.RawQuery = query.Encode()
	return c.call(ctx, http.MethodGet, &target, nil, reply)
}

func (c *Client) post(ctx context.Context, address *url.URL, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, address, body, reply)
}

// call repeats a request only after a 429, the one answer that promises that
// nothing was done. After any other failure a write may have happened.
func (c *Client) call(ctx context.Context, method string, address *url.URL, body []byte, reply any) error {
	for throttles := 0; ; throttles++ {
		response, data, err := c.exchange(ctx, method, address, body) //nolint:bodyclose // exchange has read and closed it
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusTooManyRequests {
			return c.decode(response, data, reply)
		}
		wait := retryAfter(response.Header.Get("Retry-After"), time.Second<<throttles)
		if throttles == maxThrottles || wait > maxWait {
			return fault.New(CodeThrottled, "Jira is limiting requests and asks for a pause of %s", wait).
				WithHint("try again after that pause")
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Client) exchange(ctx context.Context, method string, address *url.URL, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "git-tenon")
	c.authorize(request)

	response, err := c.http.Do(request)
	if err != nil {
		return nil, nil, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, nil, c.unreachable(ctx, err)
	}
	if len(data) > maxReplyBytes {
		return nil, nil, c.badReply("is larger than 32 MiB")
	}
	return response, data, nil
}

func (c *Client) decode(response *http.Response, data []byte, reply any) error {
	if err := c.refusal(response, data); err != nil || reply == nil {
		return err
	}
	if json.Unmarshal(data, reply) != nil {
		return c.badReply("is not the JSON that Jira sends")
	}
	return nil
}

func retryAfter(header string, otherwise time.Duration) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return otherwise
}
