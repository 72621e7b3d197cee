package main

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"git-tenon/engine/tasklist"
)

// Every relative link in the project's Markdown must lead to a file, and to a heading in it.
func TestLinks(t *testing.T) {
	project := os.DirFS("../..")
	checked := 0
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name == ".git" || name == "dist") {
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".md" {
			return err
		}
		page, err := fs.ReadFile(project, name)
		for _, link := range linksIn(page) {
			checked++
			if problem := followLink(project, name, link); problem != "" {
				t.Errorf("%s: %s: %s", name, link, problem)
			}
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d links: %v", checked, err)
	}
}

func linksIn(page []byte) (links []string) {
	_ = ast.Walk(parser.New().Parse(page), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns only our errors
		if link, ok := node.(*ast.Link); ok && entering {
			links = append(links, link.Destination.Value(page))
		} else if image, ok := node.(*ast.Image); ok && entering {
			links = append(links, image.Destination.Value(page))
		}
		return ast.WalkContinue, nil
	})
	return links
}

// followLink says what is wrong with a link on the page from, if anything is.
func followLink(project fs.FS, from, link string) string {
	target, err := url.Parse(link)
	if err != nil {
		return err.Error()
	} else if target.IsAbs() {
		return ""
	}
	name := from
	if target.Path != "" {
		name = path.Join(path.Dir(from), target.Path)
	}
	if _, err := fs.Stat(project, name); err != nil {
		return err.Error()
	} else if target.Fragment == "" {
		return ""
	}
	page, err := fs.ReadFile(project, name)
	if err != nil {
		return err.Error()
	}
	// GitHub's rule for making an anchor of a heading.
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	if !slices.ContainsFunc(tasklist.Headings(page), func(heading string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-") == target.Fragment
	}) {
		return "there is no such heading"
	}
	return ""
}
