//go:build bench

package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// candidate prepares one round, untimed, and returns the command to time. That
// command has to succeed.
type candidate func() *exec.Cmd

// result sums up one candidate's rounds.
type result struct {
	median time.Duration
	// peak is in bytes. The kernel gives the largest of the process and the
	// children that it waited for, so it is an upper bound on the process's own.
	peak int64
}

const warmUps = 2

// race times the candidates in turn, starting each round with the next one, so
// that the machine's moods fall on all alike. Results come in the same order.
func (b *bench) race(candidates ...candidate) []result {
	results := make([]result, len(candidates))
	times := make([][]time.Duration, len(candidates))
	for round := range warmUps + b.runs {
		for turn := range candidates {
			i := (round + turn) % len(candidates)
			elapsed, peak := measure(candidates[i]())
			if round >= warmUps {
				times[i] = append(times[i], elapsed)
				results[i].peak = max(results[i].peak, peak)
			}
		}
	}
	for i := range results {
		results[i].median = median(times[i])
	}
	return results
}

// forgetPeak keeps what an earlier group allocated out of the children's peaks, which
// on Linux start from ours.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0o200) // other systems have no such file, nor the need
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func measure(cmd *exec.Cmd) (elapsed time.Duration, peak int64) {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	elapsed = time.Since(start)
	if err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	peak = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return elapsed, peak
}
