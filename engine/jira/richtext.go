package jira

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// richText reads a description or comment: a document in Atlassian Document
// Format from Cloud, or a string of wiki markup from Data Center.
type richText string

func (r *richText) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(r))
	}
	var document node
	if err := json.Unmarshal(data, &document); err != nil {
		return err
	}
	*r = richText(strings.TrimSpace(document.plain()))
	return nil
}

// node is a node or mark of Atlassian Document Format.
type node struct {
	Type    string `json:"type"`
	Version int    `json:"version,omitzero"`
	Text    string `json:"text,omitzero"`
	Content []node `json:"content,omitzero"`
	Marks   []node `json:"marks,omitzero"`
	Attrs   struct {
		Text, ShortName, URL, Href, State, Title string
		Timestamp                                json.Number
	} `json:"attrs,omitzero"`
}

func (n node) plain() string {
	switch n.Type {
	case "text":
		for _, mark := range n.Marks {
			if mark.Type == "link" && mark.Attrs.Href != n.Text {
				return n.Text + " (" + mark.Attrs.Href + ")"
			}
		}
		return n.Text
	case "hardBreak":
		return "\n"
	case "date":
		milliseconds, _ := n.Attrs.Timestamp.Int64() // the decoder has checked that it is a number
		return time.UnixMilli(milliseconds).UTC().Format(time.DateOnly)
	case "paragraph", "heading", "codeBlock", "decisionItem":
		return n.join("")
	case "taskItem":
		if n.Attrs.State == "DONE" {
			return "- [x] " + n.join("")
		}
		return "- [ ] " + n.join("")
	case "bulletList", "orderedList":
		return n.list()
	case "tableRow":
		return n.join(" | ")
	case "listItem", "taskList", "decisionList", "table":
		return n.join("\n")
	}
	// Containers, and leaves such as mentions, emoji and link cards.
	return cmp.Or(strings.TrimSpace(n.Attrs.Title+"\n"+n.join("\n\n")), n.Attrs.Text, n.Attrs.ShortName, n.Attrs.URL)
}

func (n node) join(separator string) string {
	parts := make([]string, len(n.Content))
	for i, child := range n.Content {
		parts[i] = child.plain()
	}
	return strings.Join(parts, separator)
}

func (n node) list() string {
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		bullet := "- "
		if n.Type == "orderedList" {
			bullet = strconv.Itoa(i+1) + ". "
		}
		items[i] = bullet + strings.ReplaceAll(item.plain(), "\n", "\n  ")
	}
	return strings.Join(items, "\n")
}

// document holds each text as a paragraph of text nodes, which Jira never interprets.
func document(texts ...string) node {
	root := node{Type: "doc", Version: 1}
	for _, text := range texts {
		paragraph := node{Type: "paragraph"}
		for i, line := range strings.Split(text, "\n") {
			if i > 0 {
				paragraph.Content = append(paragraph.Content, node{Type: "hardBreak"})
			}
			if line != "" { // the format forbids an empty text node
				paragraph.Content = append(paragraph.Content, node{Type: "text", Text: line})
			}
		}
		root.Content = append(root.Content, paragraph)
	}
	return root
}

var liveMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\{noformat|\[~`) })

// wikiLiteral fences text off from wiki markup. The fence has no escape, so a
// zero-width space breaks up whatever would close it or mention a user.
func wikiLiteral(text string) string {
	text = liveMarkup().ReplaceAllStringFunc(text, func(s string) string { return s[:1] + "\u200b" + s[1:] })
	return "{noformat}\n" + text + "\n{noformat}"
}
