package main

import (
	"github.com/pkg/browser"
	"github.com/spf13/pflag"

	"git-tenon/cmd/git-tenon/dashboard"
)

func dashboardCommands() []command {
	return []command{{
		name: "dashboard", summary: "See every Change, review it, and edit Workflows and Chains in a browser",
		about: "It listens on 127.0.0.1 until you press Ctrl-C. The first line of its output is the\n" +
			"sign-in address: whoever has that address acts as you.",
		example: "dashboard --no-open",
		setup: func(flags *pflag.FlagSet) action {
			port := flags.Int("port", 0, "the `number` of the port to listen on; 0 picks a free one")
			noOpen := flags.Bool("no-open", false, "do not open a browser")
			return func(c *call) error { return serveDashboard(c, *port, !*noOpen) }
		},
	}}
}

type dashboardAddress struct {
	URL string `json:"url"`
}

func serveDashboard(c *call, port int, open bool) error {
	server, err := dashboard.Listen(c.ctx, ".", port)
	if err != nil {
		return err
	}
	if err := report(c, dashboardAddress{server.URL()}, func(c *call, a dashboardAddress) { c.out.line("%s", a.URL) }); err != nil {
		return err
	}
	if err := c.out.flush(); err != nil {
		return err
	}
	c.msg.line("The dashboard is at the address above. Press Ctrl-C to stop it.")
	if open {
		go func() {
			browser.Stdout, browser.Stderr = nil, nil
			if browser.OpenURL(server.OneTimeURL()) != nil {
				c.msg.line("No browser could be opened; open the address yourself.")
			}
		}()
	}
	return server.Serve(c.ctx)
}
