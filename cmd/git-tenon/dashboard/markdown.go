package dashboard

import (
	"io"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"git-tenon/engine"
)

// rendered is a Markdown document. HTML is the only markup that the page takes
// from the server.
type rendered struct {
	Path string `json:"path"`
	// Front is the front matter, as text.
	Front string `json:"front"`
	HTML  string `json:"html"`
}

// render leaves out raw HTML and the targets of script links, and shows an image
// as its description, so that a document can neither run nor fetch anything.
func render(document engine.Document) (rendered, error) {
	result := rendered{Path: document.Path}
	body := strings.ReplaceAll(strings.TrimPrefix(document.Content, "\ufeff"), "\r\n", "\n")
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
		html.WithNodeRendererDecorator(ast.KindImage, func(html.NodeRenderer) html.NodeRenderer { return html.NodeRendererFunc(describeImage) }),
	).Render(&out, source, parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source))
	result.HTML = out.String()
	return result, err
}

func describeImage(w io.Writer, _ []byte, _ ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	tag := "</span>"
	if entering {
		tag = `<span class="image">`
	}
	_, err := io.WriteString(w, tag)
	return ast.WalkContinue, err
}
