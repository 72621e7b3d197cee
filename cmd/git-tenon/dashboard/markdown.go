package dashboard

import (
	"fmt"
	escape "html"
	"io"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

// rendered is a Markdown document. HTML is the only markup that the page takes
// from the server.
type rendered struct {
	Path string `json:"path"`
	// Front is the front matter, as text.
	Front string `json:"front"`
	HTML  string `json:"html"`
}

// render shows raw HTML as text and an image as its description, and leaves out
// the targets of script links, so that a document can neither run nor fetch anything.
func render(document engine.Document) (rendered, error) {
	result := rendered{Path: document.Path}
	body := text.Plain(document.Content)
	if rest, opened := strings.CutPrefix(body, "---\n"); opened {
		if front, after, closed := strings.Cut(rest, "\n---\n"); closed {
			result.Front, body = front, after
		}
	}
	source := []byte(body)
	var out strings.Builder
	err := html.New(
		html.WithExtensions(
			// Alignment by style would break the content security policy.
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(),
		),
		html.WithNodeRendererDecorator(ast.KindImage, instead(describeImage)),
		html.WithNodeRendererDecorator(ast.KindHTMLBlock, instead(quoteHTML)),
		html.WithNodeRendererDecorator(ast.KindRawHTML, instead(quoteHTML)),
	).Render(&out, source, parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source))
	result.HTML = out.String()
	return result, err
}

func instead(draw func(io.Writer, []byte, ast.Node, bool, renderer.Context) (ast.WalkStatus, error)) func(html.NodeRenderer) html.NodeRenderer {
	return func(html.NodeRenderer) html.NodeRenderer { return html.NodeRendererFunc(draw) }
}

// quoteHTML shows what goldmark would omit: a reviewer answers for a <details> or a comment too.
func quoteHTML(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw strings.Builder
	tag := "code"
	switch node := node.(type) {
	case *ast.HTMLBlock:
		tag = "pre"
		_, _ = node.Value.WriteTo(&raw, source) // a Builder takes everything
	case *ast.RawHTML:
		_, _ = node.Value.WriteTo(&raw, source)
	}
	_, err := fmt.Fprintf(w, "<%s>%s</%[1]s>", tag, escape.EscapeString(raw.String()))
	return ast.WalkSkipChildren, err
}

func describeImage(w io.Writer, _ []byte, _ ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	tag := "</span>"
	if entering {
		tag = `<span class="image">`
	}
	_, err := io.WriteString(w, tag)
	return ast.WalkContinue, err
}
