// Package engine owns the use cases: starting a Change, judging it, moving it on
// and reporting on it. Commands, hooks and the dashboard all call the same
// functions here. It may import its own sub-packages, templates and gitstate.
package engine

import (
	"context"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Engine works on one repository, for one command or request.
type Engine struct {
	ctx   context.Context
	repo  *gitstate.Repo
	store *store.Store
	opts  Options

	// workRoot opens the working tree, once. The runtime closes it.
	workRoot    func() (*os.Root, error)
	warnOfRules sync.Once
	// toldOf has the messages of the errors that [Engine.isNews] has seen.
	toldOf sync.Map
}

// Options connect an Engine to whoever called it.
type Options struct {
	// Messages takes notices and progress. Nil discards them.
	Messages io.Writer
	// Hook says that git is the caller. A hook may bring local caches up to date,
	// which a command that only reads never does.
	Hook bool
	// Runner names the unattended runner that is the caller, if one is.
	Runner string
	// Asker puts an unknown command before a person. Nil holds the command instead.
	Asker command.Asker
	// Progress, unless nil, is told when a guard's command starts, and returns what
	// to call when that has ended. Several may run at once.
	Progress func(label string) (ended func(passed bool))
}

// Open finds the repository around dir. ctx ends whatever the Engine starts.
func Open(ctx context.Context, dir string, opts Options) (*Engine, error) {
	go store.Prepare()
	repo, err := gitstate.Open(dir)
	if err != nil {
		return nil, err
	}
	return newEngine(ctx, repo, opts), nil
}

func newEngine(ctx context.Context, repo *gitstate.Repo, opts Options) *Engine {
	if opts.Messages == nil {
		opts.Messages = io.Discard
	}
	e := &Engine{ctx: ctx, repo: repo, store: store.New(repo), opts: opts}
	e.workRoot = sync.OnceValues(func() (*os.Root, error) { return os.OpenRoot(repo.WorkTree) })
	e.store.KeepIndex = opts.Hook
	return e
}

// Close releases the repository.
func (e *Engine) Close() { e.repo.Close() }

// Repo returns the repository.
func (e *Engine) Repo() *gitstate.Repo { return e.repo }

// Library returns the Workflows that this project can use.
func (e *Engine) Library() workflow.Library { return workflow.NewLibrary(e.repo.WorkTree) }

func (e *Engine) requireWorkTree() error {
	if e.repo.WorkTree != "" {
		return nil
	}
	return fault.New("no-work-tree", "this command needs a working tree").WithHint("run it in a checkout of the repository")
}

// inWorktree returns an Engine for another working tree of the repository.
func (e *Engine) inWorktree(dir string) (*Engine, error) {
	repo, err := e.repo.OpenWorktree(dir)
	if err != nil {
		return nil, err
	}
	return newEngine(e.ctx, repo, e.opts), nil
}

// workFiles returns the working tree, out of which no link leads, or nil if there is none.
func (e *Engine) workFiles() (fs.FS, error) {
	if e.repo.WorkTree == "" {
		return nil, nil
	}
	root, err := e.workRoot()
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}

// interruptible returns a context that ends when we are told to stop. Commands have
// their own process group, so only we can pass that on.
func (e *Engine) interruptible() (context.Context, func()) {
	return signal.NotifyContext(e.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
