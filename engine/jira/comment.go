package jira

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"git-tenon/engine/text"
)

// maxCommentChars leaves room for the marker under Jira's limit of 32,767.
const maxCommentChars = 30000

// Item is a comment that is to be posted once.
type Item struct {
	// ID is the same on every attempt and differs between items.
	ID   string
	Text string
}

// marker ends the item's comment. It is part of the body, so that one request
// stores both, and a hash, so that no id can be read as markup.
func (i Item) marker() string {
	sum := sha256.Sum256([]byte(i.ID))
	return fmt.Sprintf("tenon:%x", sum[:10])
}

// Post comments on an issue with each item that is not there yet, in order,
// and returns how many of the first items are now known to be there. It is safe
// to repeat after any failure. Jira has no conditional write, so the caller must
// keep two processes from posting one item at the same moment.
func (c *Client) Post(ctx context.Context, key string, items ...Item) (int, error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	address := c.endpoint("issue", key, "comment")
	posted, err := c.markers(ctx, address)
	if err != nil {
		return 0, err
	}
	for done, item := range items {
		if posted[item.marker()] {
			continue
		}
		// A sign-in page can answer 200 too; only an id proves a comment.
		var created struct{ ID string }
		if err := c.post(ctx, address, c.commentRequest(item), &created); err != nil {
			return done, err
		}
		if created.ID == "" {
			return done, c.badReply("names no new comment")
		}
		posted[item.marker()] = true
	}
	return len(items), nil
}

type commentRequest[Body node | string] struct {
	Body Body `json:"body"`
}

func (c *Client) commentRequest(item Item) any {
	words := text.Cut(strings.ReplaceAll(item.Text, "\r\n", "\n"), maxCommentChars)
	if c.cloud {
		return commentRequest[node]{document(words, item.marker())}
	}
	return commentRequest[string]{wikiLiteral(words) + "\n" + item.marker()}
}

// markers returns the last line of every comment at address. A marker that
// is merely quoted in an item's text is never a last line.
func (c *Client) markers(ctx context.Context, address *url.URL) (map[string]bool, error) {
	found := map[string]bool{}
	err := c.eachOffset(func(start int) (int, *int, error) {
		var page struct {
			Comments []wireComment
			Total    *int
		}
		query := url.Values{"startAt": {strconv.Itoa(start)}, "maxResults": {strconv.Itoa(pageSize)}, "orderBy": {"created"}}
		err := c.get(ctx, address, query, &page)
		for _, comment := range page.Comments {
			body := strings.TrimSpace(string(comment.Body))
			found[body[strings.LastIndexByte(body, '\n')+1:]] = true
		}
		return len(page.Comments), page.Total, err
	})
	return found, err
}
