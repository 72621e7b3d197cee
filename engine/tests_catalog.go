package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/suite"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/engine/yamlfile"
)

// TestFile reports a catalog or a baseline that was written and awaits its commit.
type TestFile struct {
	Path string `json:"path"`
	// Suites has the ids of those that the file is about.
	Suites  []string `json:"suites"`
	Notices []string `json:"notices"`
	Next    []string `json:"next"`
}

const commitCatalog = "Add the test catalog"

// DraftCatalog writes a first catalog from the project's manifests or, with
// noTests, one which says that the project has no tests.
func (e *Engine) DraftCatalog(noTests bool) (*TestFile, error) {
	if err := e.requireWorkTree(); err != nil {
		return nil, err
	}
	files := os.DirFS(e.repo.WorkTree)
	draft, suites, err := catalog.Draft(files)
	if err != nil && !noTests {
		return nil, err
	}
	// Only a draft that nobody has edited may be replaced.
	if name := catalog.Find(files); name != "" && (name != catalog.Path || !catalog.IsDraft(files, draft)) {
		exists := fault.New("test-catalog-exists", "%s already exists", name)
		if noTests {
			return nil, exists.WithHint("add this line to it: not_applicable: [unit]")
		}
		return nil, exists.WithHint("edit it, or see what it asks for: git tenon test status")
	}
	if noTests {
		draft, suites = []byte(catalog.NoTests), nil
	}
	written := &TestFile{Path: catalog.Path, Suites: orEmpty(suites), Notices: []string{}, Next: []string{e.commitCommand(catalog.Path, commitCatalog)}}
	if len(suites) == 0 && !noTests {
		written.Notices = append(written.Notices, "no go.mod, package.json, pyproject.toml or Cargo.toml at the root names a test command: "+
			"add a suite to the file or, if the project has no tests, run git tenon test init --no-tests")
	}
	return written, e.writeTestFile(catalog.Path, draft)
}

// RecordBaseline runs a benchmark suite in the working tree, and writes its
// medians as this kind of machine's baseline. It needs no Change.
func (e *Engine) RecordBaseline(id string) (*TestFile, error) {
	if err := e.requireWorkTree(); err != nil {
		return nil, err
	}
	plan, err := suite.NewPlan("", suite.Work{Content: os.DirFS(e.repo.WorkTree)})
	if err != nil {
		return nil, err
	}
	need, err := plan.Named(id, "")
	if err != nil {
		return nil, err
	} else if need.Suite.Benchmark == nil {
		return nil, fault.New(suite.CodeBaseline, "suite %s is no benchmark", id).WithHint("give it the key benchmark in %s, or name another", catalog.Path)
	}
	gate, err := e.commandGate()
	if err != nil {
		return nil, err
	}
	ctx, stop := e.interruptible()
	defer stop()
	runner, flush := e.testRunner(gate, nil)
	defer flush()
	written := &TestFile{Suites: []string{id}, Notices: []string{}}
	err = runner.Run(ctx, plan, []suite.Need{need}, func(result suite.Result) error {
		name, data, err := result.Baseline()
		if err != nil {
			return err
		}
		written.Path, written.Next = name, []string{e.commitCommand(name, "Record the baseline of "+id)}
		return e.writeTestFile(name, data)
	})
	return written, cmp.Or(interrupted(ctx), err)
}

// writeTestFile follows no link out of the working tree.
func (e *Engine) writeTestFile(name string, data []byte) error {
	root, err := e.workRoot()
	if err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return root.WriteFile(name, data, 0o666)
}

// commitCommand commits one file and nothing else that is staged, from the current folder.
func (e *Engine) commitCommand(name, subject string) string {
	return strings.Join([]string{"git add", e.pathspec(name), "&& git commit -m", text.Shell(subject), e.pathspec(name)}, " ")
}

// setUpWorktree runs the catalog's setup in a Change's new worktree. Starting a
// Change asks nobody anything, so a command that is not yet trusted waits for test run.
func (e *Engine) setUpWorktree(c *store.Change) ([]string, error) {
	found, err := catalog.Load(os.DirFS(e.repo.WorkTree))
	if fault.Is(err, catalog.CodeMissing) || err == nil && found.Setup == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s, err := e.examine(c)
	if err != nil {
		return nil, err
	}
	gate, err := s.commandGate()
	if err != nil {
		return nil, err
	}
	if verdict, err := gate.Judge(found.SetupCommand()); err != nil {
		return nil, err
	} else if verdict.Decision != command.Allow {
		return []string{"the catalog's setup is not trusted, and has not run in the new worktree; after git tenon trust, git tenon test run runs it"}, nil
	}
	ctx, stop := e.interruptible()
	defer stop()
	runner, flush := e.testRunner(gate, s.commandEnv())
	defer flush()
	err = runner.SetUp(ctx, found)
	return nil, cmp.Or(interrupted(ctx), err)
}

// testCommands lists what the catalog and the Plans' step tests would run. The
// catalog counts as committed, which test run uses, and as it is being edited.
func (e *Engine) testCommands(plans []*workflow.Plan) (commands []command.Command, err error) {
	head, err := e.repo.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	versions := []fs.FS{e.repo.ContentOf(head)}
	if e.repo.WorkTree != "" {
		versions = append(versions, os.DirFS(e.repo.WorkTree))
	}
	for _, files := range versions {
		found, err := catalog.Load(files)
		// An invalid catalog can run nothing, and the step that needs it says what is wrong.
		if _, invalid := errors.AsType[*yamlfile.Error](err); invalid || fault.Is(err, catalog.CodeMissing) {
			continue
		} else if err != nil {
			return nil, err
		}
		commands = append(commands, found.Commands()...)
	}
	for _, plan := range plans {
		for _, step := range plan.Steps {
			for _, test := range step.Tests {
				if !test.IsProbe() {
					commands = append(commands, runnable(test).Command())
				}
			}
		}
	}
	return commands, nil
}
