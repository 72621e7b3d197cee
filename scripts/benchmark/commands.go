//go:build bench

package main

import "strings"

var _ = register("commands", commands)

const commandWorkflow = `name: bench
steps:
  - id: build
    guards:
      - {type: command, run: "true"}
`

// commands times a command guard, with and without a remembered pass, and Chains.
func commands(b *bench) {
	for _, s := range b.sizes {
		r := b.withPeers(s, commandWorkflow)
		r.tenon("trust", "--yes")
		ours, peer := b.commitCost(r, r.edit)
		b.ratio("a commit that runs a `command` guard", s, ours, peer, 0.8, 0)

		// The warm-up rounds leave the pass that the timed ones find.
		ours, peer = b.commitCost(r, func() { r.stage(filePath(0), "The same each time.\n") })
		b.ratio("a commit with a remembered pass", s, ours, peer, s.pick(0.6, 0.15), 0)

		if s == small {
			chains(b, b.clone(s))
		}
	}
}

func chains(b *bench, r *repo) {
	r.stage(".warden/workflows/twenty.yaml", "steps:\n"+strings.Repeat("  - {kind: command, ref: 'true'}\n", 20))
	r.stage(".warden/workflows/flood.yaml", "steps: [{kind: command, ref: 'yes | head -c 1073741824', pass_output: true}]\n")
	r.stage("twenty.sh", strings.Repeat("sh -c true\n", 20))
	r.tenon("trust", "--yes")

	times := b.race(r.just("git-tenon", "run", "twenty"), r.just("sh", "twenty.sh"))
	b.ratio("a Chain of 20 `true`, outside a Change", small, times[0].median, figure{"a shell script", times[1].median}, 1.5, 0)
	_, peak := measure(r.command("sh", "-c", "exec git-tenon run flood >/dev/null"))
	b.memory("peak memory under 1 GB of output", small, peak, 60)
}
