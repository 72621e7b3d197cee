package command

import (
	"slices"
	"strings"
)

// options describes a program's options well enough to tell them from its operands.
type options struct {
	short string // letters that take a value
	long  string // long options that take a value, between spaces
}

// option is one that was given, spelled -x or --name.
type option struct {
	name  string
	value Word
}

// next reads the option or cluster in args[0], with its value, and returns what is left.
func (o options) next(args []Word) (found []option, rest []Word) {
	word, rest := args[0], args[1:]
	valued := func(name, value string, attached bool) option {
		if attached || len(rest) == 0 {
			return option{name, Word{value, word.Dynamic}}
		}
		opt := option{name, rest[0]}
		rest = rest[1:]
		return opt
	}
	if !isCluster(word.Text) {
		name, value, attached := strings.Cut(word.Text, "=")
		for long := range strings.FieldsSeq(o.long) {
			if abbreviates(name, long) {
				opt := valued(long, value, attached)
				return []option{opt}, rest
			}
		}
		return []option{{name: name}}, rest
	}
	for i, letter := range word.Text[1:] {
		name := "-" + string(letter)
		if strings.ContainsRune(o.short, letter) {
			found = append(found, valued(name, word.Text[i+2:], len(word.Text) > i+2))
			break
		}
		found = append(found, option{name: name})
	}
	return found, rest
}

// leading reads the options before the first operand.
func (o options) leading(args []Word) (found []option, rest []Word) {
	for len(args) > 0 && isOption(args[0].Text) {
		if args[0].Text == "--" {
			return found, args[1:]
		}
		var more []option
		more, args = o.next(args)
		found = append(found, more...)
	}
	return found, args
}

// anywhere reads options that may stand among the operands.
func (o options) anywhere(args []Word) (found []option, operands []Word) {
	for len(args) > 0 && args[0].Text != "--" {
		if !isOption(args[0].Text) {
			operands, args = append(operands, args[0]), args[1:]
			continue
		}
		var more []option
		more, args = o.next(args)
		found = append(found, more...)
	}
	return found, append(operands, args[min(1, len(args)):]...)
}

func given(found []option, names ...string) (Word, bool) {
	for _, opt := range found {
		if slices.Contains(names, opt.name) {
			return opt.value, true
		}
	}
	return Word{}, false
}

// unwrap records what a program that starts other programs would start.
func (w *walker) unwrap(program string, args []Word, stdin string) {
	switch program {
	case "sh", "bash", "dash", "ash", "ksh", "zsh":
		w.shell(args, stdin)
	case "eval":
		_, rest := options{}.leading(args)
		w.evaluate(rest...)
	case "watch":
		_, rest := options{"nq", "--interval --equexit"}.leading(args)
		w.evaluate(rest...)
	case "trap":
		if _, rest := (options{}).leading(args); len(rest) > 1 {
			w.evaluate(rest[0])
		}
	case "alias":
		w.doubt("it defines an alias")
		for _, arg := range args {
			_, value, _ := strings.Cut(arg.Text, "=")
			w.script(value)
		}
	case "su":
		w.doubt("it starts another user's shell")
		found, _ := options{"cgGsw", "--command"}.anywhere(args)
		script, _ := given(found, "-c", "--command")
		w.evaluate(script)
	case "find":
		w.find(args)
	default:
		if opts, operands, ok := prefixSyntax(program); ok {
			w.prefixed(program, opts, operands, args, stdin)
		}
	}
}

// prefixSyntax knows the programs whose command follows their options and a fixed
// number of operands.
func prefixSyntax(program string) (opts options, operands int, ok bool) {
	switch program {
	case "command", "builtin", "nohup", "setsid", "busybox":
	case "exec":
		opts = options{short: "a"}
	case "env":
		opts = options{"uCSPa", "--unset --chdir --split-string --argv0"}
	case "sudo", "doas":
		opts = options{"aCcDghpRrTtUu", "--close-from --chdir --group --host --prompt --chroot --role --command-timeout --type --other-user --user"}
	case "xargs":
		opts = options{"adEIJLnPRSs", "--arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var"}
	case "time":
		opts = options{"fo", "--format --output"}
	case "nice", "ionice":
		opts = options{"nc", "--adjustment --class --classdata"}
	case "stdbuf":
		opts = options{"ioe", "--input --output --error"}
	case "timeout":
		opts, operands = options{"ks", "--kill-after --signal"}, 1
	case "flock":
		opts, operands = options{"wE", "--timeout --wait --conflict-exit-code"}, 1
	case "chroot", "taskset":
		opts, operands = options{long: "--userspec --groups"}, 1
	default:
		return opts, 0, false
	}
	return opts, operands, true
}

func (w *walker) prefixed(program string, opts options, operands int, args []Word, stdin string) {
	found, rest := opts.leading(args)
	rest = rest[min(operands, len(rest)):]
	if slices.ContainsFunc(args[:len(args)-len(rest)], isDynamic) {
		w.doubt("the options of " + program + " are known only when it runs")
	}
	switch program {
	case "command":
		if _, onlyLooks := given(found, "-v", "-V"); onlyLooks {
			return
		}
	case "env":
		if split, ok := given(found, "-S", "--split-string"); ok {
			w.doubt("env splits its argument by its own rules")
			w.evaluate(append([]Word{{Text: "env"}, split}, rest...)...)
			return
		}
		if len(rest) > 0 && rest[0].Text == "-" {
			rest = rest[1:]
		}
	case "flock":
		if len(rest) > 1 && (rest[0].Text == "-c" || rest[0].Text == "--command") {
			w.evaluate(rest[1])
			return
		}
	case "sudo", "doas":
		if _, shell := given(found, "-s", "-i", "--shell", "--login"); shell {
			w.doubt("it starts another user's shell")
		}
	case "xargs":
		w.doubt("xargs takes words from its input")
	}
	var inner Call
	for len(rest) > 0 && strings.Contains(rest[0].Text, "=") {
		inner.Assigns, rest = append(inner.Assigns, rest[0].Text), rest[1:]
	}
	if inner.Words = rest; len(rest)+len(inner.Assigns) > 0 {
		w.call(inner, stdin)
	}
}

func (w *walker) shell(args []Word, stdin string) {
	// To a shell, +e is an option just as -e is.
	signed := slices.Clone(args)
	for i, arg := range signed {
		if name, ok := strings.CutPrefix(arg.Text, "+"); ok {
			signed[i].Text = "-" + name
		}
	}
	found, rest := options{"oO", "--rcfile --init-file"}.leading(signed)
	_, inline := given(found, "-c")
	_, piped := given(found, "-s")
	if slices.ContainsFunc(args[:min(len(args)-len(rest)+1, len(args))], isDynamic) {
		w.doubt("it runs text that is known only when it runs")
	}
	switch {
	case inline && len(rest) > 0:
		w.script(args[len(args)-len(rest)].Text)
	case piped || len(rest) == 0 || rest[0].Text == "-" || rest[0].Text == "/dev/stdin":
		w.doubt("a shell reads its commands from its input")
		w.script(stdin)
	}
}

func (w *walker) find(args []Word) {
	if slices.ContainsFunc(args, isDynamic) {
		w.doubt("the actions of find are known only when it runs")
	}
	for i := 0; i < len(args); i++ {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, args[i].Text) {
			continue
		}
		start := i + 1
		for i < len(args) && args[i].Text != ";" && (args[i].Text != "+" || args[i-1].Text != "{}") {
			i++
		}
		w.call(Call{Words: args[start:i], Doubt: "find supplies words when it runs"}, "")
	}
}
