package suite

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/suite/catalog"
)

// Runner runs suites and step tests in one folder, which must hold the judged content.
type Runner struct {
	Gate *command.Gate
	Root string
	// Env adds NAME=value pairs to every command.
	Env []string
	// Output gets what the commands print, unescaped. It may be nil.
	Output io.Writer
	// Starting, if set, is called before a suite's output.
	Starting func(Need)

	permits permits
}

// permits holds the admitted commands by their ID.
type permits map[string]*command.Permit

// Run runs the catalog's setup and then the needs, and hands each Result to record as
// it comes, one at a time. Nothing starts until the gate has admitted every command.
// A failing suite is a Result; an error means that the run could not go on.
func (r *Runner) Run(ctx context.Context, p *Plan, needs []Need, record func(Result) error) error {
	if len(needs) == 0 {
		return nil
	}
	if err := r.Admit(ctx, p, needs, nil); err != nil {
		return err
	}
	if err := r.SetUp(ctx, p.Catalog); err != nil {
		return err
	}
	for _, batch := range batches(needs) {
		var turn sync.Mutex
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(max(runtime.NumCPU(), 4))
		for _, need := range batch {
			group.Go(func() error {
				return r.runOne(ctx, &run{runner: r, plan: p, need: need, permits: r.permits}, len(batch) > 1, &turn, record)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// runOne holds back the output of a suite that runs beside others until it ends.
func (r *Runner) runOne(ctx context.Context, job *run, beside bool, turn *sync.Mutex, record func(Result) error) (err error) {
	if job.scratch, err = os.MkdirTemp("", "tenon-test-"); err != nil {
		return err
	}
	defer os.RemoveAll(job.scratch)
	held, err := os.CreateTemp(job.scratch, "output")
	if err != nil {
		return err
	}
	defer held.Close()
	if job.output = held; !beside {
		job.output = r.announce(job.need)
	}
	result, err := job.suite(ctx)
	if err != nil {
		return err
	}
	turn.Lock()
	defer turn.Unlock()
	if beside {
		if _, err := io.Copy(r.announce(job.need), io.NewSectionReader(held, 0, 1<<62)); err != nil {
			return err
		}
	}
	return record(result)
}

func (r *Runner) announce(need Need) io.Writer {
	if r.Starting != nil {
		r.Starting(need)
	}
	return r.output()
}

// SetUp runs the catalog's setup, if it has one.
func (r *Runner) SetUp(ctx context.Context, c *catalog.Catalog) error {
	setup := c.SetupCommand()
	if setup.Script == "" {
		return nil
	}
	if err := r.admit(ctx, setup); err != nil {
		return err
	}
	ended, err := r.permits[setup.ID()].Run(ctx, r.options(r.output(), 0))
	if err != nil || ended.Passed() {
		return err
	}
	return fault.New(CodeSetup, "the catalog's setup %s", ended.Ending()).WithHint("%s", hintFor(CodeSetup)).WithExit(fault.Blocked)
}

// Admit passes all that the needs and the tests would start through the gate, which
// this Runner then does not ask again.
func (r *Runner) Admit(ctx context.Context, p *Plan, needs []Need, tests []StepTest) error {
	commands := p.Commands(needs)
	for _, test := range tests {
		commands = append(commands, test.Command())
	}
	return r.admit(ctx, commands...)
}

// admit goes on after a held command, so that one visit to trust settles them all.
func (r *Runner) admit(ctx context.Context, commands ...command.Command) error {
	if r.permits == nil {
		r.permits = permits{}
	}
	var held []error
	for _, c := range commands {
		if r.permits[c.ID()] != nil {
			continue
		}
		permit, err := r.Gate.Admit(ctx, c)
		if fault.Is(err, command.CodeHeld) {
			held = append(held, err)
		} else if err != nil {
			return err
		}
		r.permits[c.ID()] = permit
	}
	return errors.Join(held...)
}

// Commands lists what running the needs would start.
func (p *Plan) Commands(needs []Need) (commands []command.Command) {
	for i, need := range needs {
		if i == 0 {
			commands = append(commands, p.Catalog.SetupCommand())
		}
		for _, service := range p.Catalog.ServicesOf(need.Suite) {
			commands = append(commands, service.StartCommand(), service.StopCommand())
		}
		c, _ := need.command()
		commands = append(commands, c)
	}
	return slices.DeleteFunc(commands, func(c command.Command) bool { return c.Script == "" })
}

func (n Need) command() (c command.Command, args []string) {
	switch {
	case n.Pattern != "":
		return n.Suite.GrepCommand(), []string{n.Pattern}
	case len(n.Files) == 0:
		return n.Suite.WholeCommand(), nil
	}
	for _, name := range n.Files {
		name = strings.TrimPrefix(name, catalog.Dir(n.Suite.Cwd)+"/")
		if strings.ContainsAny(name[:1], "-+@") {
			name = "./" + name // or it would be read as an option
		}
		args = append(args, name)
	}
	return n.Suite.FilesCommand(), args
}

// batches groups the needs that may run at once: parallel suites that share no service
// and no output file. A benchmark always has the machine to itself.
func batches(needs []Need) (all [][]Need) {
	parallel := func(n Need) bool { return n.Suite.Parallel && n.Suite.Benchmark == nil }
	for _, need := range needs {
		i := slices.IndexFunc(all, func(batch []Need) bool {
			return parallel(need) && !slices.ContainsFunc(batch, func(other Need) bool { return !parallel(other) || share(need.Suite, other.Suite) })
		})
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], need)
	}
	return all
}

func share(a, b *catalog.Suite) bool {
	uses := func(s *catalog.Suite) []string {
		names := slices.Clone(s.Services)
		for _, name := range []string{s.Report.Path, s.Coverage.Path} {
			if name != "" {
				names = append(names, path.Join("/", s.Cwd, name))
			}
		}
		return names
	}
	return slices.ContainsFunc(uses(a), func(name string) bool { return slices.Contains(uses(b), name) })
}

func (r *Runner) output() io.Writer {
	if r.Output == nil {
		return io.Discard
	}
	return r.Output
}

func (r *Runner) options(output io.Writer, timeout time.Duration) command.Options {
	return command.Options{Root: r.Root, Env: slices.Clone(r.Env), Output: output, Timeout: timeout}
}
