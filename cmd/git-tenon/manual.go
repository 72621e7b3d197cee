package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

type manualPage struct {
	// Path is set when the page was installed rather than printed.
	Path string `json:"path,omitempty"`
	Page string `json:"page"`
}

func manualCommand() command {
	return command{
		name: "manual", summary: "Print or install the man page, which git tenon --help opens",
		about:   "The Debian package has it. Otherwise --install puts it in share/man beside\nthe binary's folder, where man looks for programs on PATH.",
		example: "manual --install",
		setup: func(flags *pflag.FlagSet) action {
			install := flags.Bool("install", false, "install it beside the binary")
			return func(c *call) (err error) {
				page := manualPage{Page: manPage()}
				if *install {
					if page.Path, err = installManPage(); err != nil {
						return err
					}
				}
				return report(c, page, func(c *call, page manualPage) {
					if page.Path != "" {
						c.out.line("Installed %s.", page.Path)
						return
					}
					c.out.block("", page.Page)
				})
			}
		},
	}
}

func manPagePath() (string, error) {
	binary, err := os.Executable()
	return filepath.Join(filepath.Dir(binary), "..", "share", "man", "man1", "git-tenon.1"), err
}

// offerManPage is for those who came by `go install`, which brings none.
func (c *call) offerManPage() {
	path, err := manPagePath()
	if err != nil || !c.attended() || c.json || runtime.GOOS == "windows" {
		return
	}
	_, plain := os.Stat(path)
	_, packed := os.Stat(path + ".gz") // as the Debian package has it
	if plain == nil || packed == nil || !c.agrees(fmt.Sprintf("Install the man page that git tenon --help opens, as %s?", text.Line(path))) {
		return
	}
	if _, err := installManPage(); err != nil {
		c.msg.fault(engine.Explain(err)) // the hooks are in all the same
	}
}

func installManPage() (string, error) {
	path, err := manPagePath()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(manPage()), 0o644)
	}
	if err != nil {
		return "", fault.New("failed", "cannot install the man page: %w", err).
			WithHint("put it on your MANPATH yourself: git tenon manual > <folder>/man1/git-tenon.1")
	}
	return path, nil
}

// roff keeps text from being read as requests or escapes.
func roff(s string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "\n\n", "\n.PP\n\\&", "\n", "\n\\&").Replace(s)
}

// manPage renders the command table, so that it cannot drift from help.
func manPage() string {
	var page strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&page, format+"\n", args...) }
	printf(".TH GIT\\-TENON 1 \"\" \"git\\-tenon %s\" \"Git Tenon Manual\"\n.nh\n.ad l", version())
	printf(".SH NAME\ngit\\-tenon \\- walk a Change through its Workflow, and block what its guards forbid")
	printf(".SH SYNOPSIS\n.B git tenon\n[<command>] [<flags>]\n.SH DESCRIPTION\n%s", roff(introduction))
	for _, section := range sections() {
		printf(".SH %s", roff(strings.ToUpper(section.title)))
		for _, cmd := range section.commands {
			printf(".SS %s\n%s.", roff(cmd.usage()), roff(cmd.summary))
			if cmd.about != "" {
				printf("%s", roff(cmd.about))
			}
			for _, flag := range cmd.ownFlags() {
				printf(".TP\n.B %s\n%s", roff(flag.Term), roff(flag.Meaning))
			}
			printf(".PP\n.RS 4\n.EX\n%s\n.EE\n.RE", roff("git tenon "+cmd.example))
		}
	}
	for _, list := range glossaries() {
		printf(".SH %s", strings.ToUpper(list.title))
		for _, entry := range list.entries {
			printf(".TP\n.B %s\n%s", roff(entry.Term), roff(entry.Meaning))
		}
	}
	printf(".SH SEE ALSO\n.BR git (1),\n.BR githooks (5),\n.BR git\\-notes (1)")
	return page.String()
}
