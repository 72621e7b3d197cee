package main

import (
	"cmp"
	"runtime/debug"

	"git-tenon/engine/store"
)

// release is set by the linker in a release build.
var release string

type versionReport struct {
	Version string `json:"version"`
	// Format is the newest storage format that this program reads.
	Format int `json:"format"`
}

func versionCommand() command {
	return command{
		name: "version", summary: "Print the version", example: "version",
		setup: noFlags(func(c *call) error {
			return report(c, versionReport{Version: version(), Format: store.Format}, func(c *call, v versionReport) {
				c.out.line("git-tenon %s", v.Version)
			})
		}),
	}
}

// version falls back on what the Go toolchain recorded, as it does under go install.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "devel")
	}
	return cmp.Or(release, "devel")
}
