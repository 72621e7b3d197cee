package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// drafted is a unit suite. Its command writes nothing into the working tree.
type drafted struct{ id, command, format string }

// NoTests is the catalog of a project that has no tests.
const NoTests = "schema: tenon-test-catalog/v1\n# This project has no tests. With its first suite, remove the next line.\nnot_applicable: [unit]\n"

// IsDraft reports whether the catalog among files still is this draft.
func IsDraft(files fs.FS, draft []byte) bool {
	data, err := fs.ReadFile(files, Path)
	return err == nil && bytes.Equal(data, draft)
}

// Draft writes a catalog for the project at the root of files, and names its suites.
func Draft(files fs.FS) (yaml []byte, suites []string, err error) {
	var body strings.Builder
	for _, project := range []struct {
		manifest string
		draft    func(files fs.FS, manifest []byte) (drafted, error)
	}{{"go.mod", draftGo}, {"package.json", draftNode}, {"pyproject.toml", draftPython}, {"Cargo.toml", draftRust}} {
		manifest, err := fs.ReadFile(files, project.manifest)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var d drafted
		if err == nil {
			d, err = project.draft(files, manifest)
		}
		if err != nil {
			return nil, nil, fault.New("invalid-file", "cannot read %s: %w", project.manifest, err)
		}
		if d.command != "" {
			suites = append(suites, d.id)
			fmt.Fprintf(&body, "  - id: %s\n    kind: unit\n    command: '%s'\n    report: {format: %s}\n",
				d.id, strings.ReplaceAll(d.command, "'", "''"), d.format)
		}
	}
	if slices.Contains(suites, "node") {
		body.WriteString(nodeSetup(files))
	}
	if len(suites) == 0 {
		body.WriteString("  # - id: unit\n  #   kind: unit\n  #   command: make test\n")
	}
	return fmt.Appendf(nil, "schema: tenon-test-catalog/v1\nsuites:\n%s\n"+
		"# A project with no tests can say so:\n# not_applicable: [unit]\n", body.String()), suites, nil
}

func draftGo(fs.FS, []byte) (drafted, error) {
	return drafted{"go", "go test -json ./...", "go-json"}, nil
}

func draftNode(files fs.FS, manifest []byte) (drafted, error) {
	var project struct{ Scripts struct{ Test string } }
	if err := json.Unmarshal(bytes.TrimPrefix(manifest, []byte(text.BOM)), &project); err != nil {
		return drafted{}, err
	}
	script := strings.TrimSpace(project.Scripts.Test)
	plain, extended := "npm test", "npm test --"
	if has(files, "pnpm-lock.yaml") {
		plain, extended = "pnpm test", "pnpm test"
	} else if has(files, "yarn.lock") {
		plain, extended = "yarn test", "yarn test"
	}
	words := strings.Fields(script)
	switch {
	case script == "" || strings.Contains(script, "no test specified"):
		return drafted{}, nil
	case strings.ContainsAny(script, "&|;\n") || strings.Contains(script, "reporter"):
		// Added options would reach only the last command, or fight the script's own.
	case words[0] == "vitest":
		return drafted{"node", extended + ` --watch=false --reporter=default --reporter=json --outputFile.json="$TENON_REPORT"`, "vitest-json"}, nil
	case words[0] == "jest":
		return drafted{"node", extended + ` --json --outputFile="$TENON_REPORT"`, "jest-json"}, nil
	case words[0] == "node" && slices.Contains(words, "--test"):
		// Node ignores options after a file name, so they travel in a variable.
		return drafted{"node", `NODE_OPTIONS="$NODE_OPTIONS --test-reporter=tap" ` + plain, "tap"}, nil
	}
	return drafted{"node", plain, "exit-code"}, nil
}

// nodeSetup installs packages where there are none, as in a scratch checkout or a new worktree.
func nodeSetup(files fs.FS) string {
	install := "npm install --no-package-lock"
	switch {
	case !mentions(files, "package.json", `ependencies"`):
		return ""
	case has(files, "pnpm-lock.yaml"):
		install = "pnpm install --frozen-lockfile"
	case has(files, "yarn.lock"):
		install = "yarn install --frozen-lockfile"
	case has(files, "package-lock.json"):
		install = "npm ci"
	}
	return "setup: test -d node_modules || " + install + "\n"
}

func draftPython(files fs.FS, manifest []byte) (drafted, error) {
	python := "python3 -B"
	switch {
	case has(files, "uv.lock"):
		python = "uv run python -B"
	case has(files, "poetry.lock"):
		python = "poetry run python -B"
	}
	if !bytes.Contains(manifest, []byte("pytest")) {
		for _, dir := range []string{"tests", "test", "."} {
			if usesUnittest(files, dir) {
				return drafted{"python", python + " -m unittest discover -s " + dir, "exit-code"}, nil
			}
		}
	}
	return drafted{"python", python + ` -m pytest -p no:cacheprovider --junitxml="$TENON_REPORT"`, "junit"}, nil
}

// usesUnittest reports whether dir has test files, all of which unittest would run.
func usesUnittest(files fs.FS, dir string) bool {
	names, _ := fs.Glob(files, strings.TrimPrefix(dir+"/test*.py", "./"))
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !mentions(files, name, "TestCase") })
}

func draftRust(files fs.FS, _ []byte) (drafted, error) {
	script := "cargo test --workspace"
	if !mentions(files, ".gitignore", "target") {
		script += ` --target-dir "$(git rev-parse --git-dir)/cargo-target"`
	}
	return drafted{"rust", script, "exit-code"}, nil
}

func has(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

func mentions(files fs.FS, name, word string) bool {
	data, err := fs.ReadFile(files, name)
	return err == nil && bytes.Contains(data, []byte(word))
}
