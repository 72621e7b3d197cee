package afk

import (
	"context"
	"errors"
	"sync"
	"time"

	"git-tenon/engine"
	"git-tenon/gitstate"
)

var (
	errOutrun    = errors.New("another runner got there first")
	errLeaseLost = errors.New("another runner has taken it over")
	errLeaseOld  = errors.New("its lease could not be renewed in time")
)

// lease is one job's hold on a Change at the remote.
type lease struct {
	remote *remote
	e      *engine.Engine
	id     string
	period time.Duration

	// mu lets one push at a time add to tip.
	mu  sync.Mutex
	tip gitstate.ID
	// stopRenewing returns once no renewal is under way.
	stopRenewing func()
}

// push extends or releases the lease, together with what parcel lists at that moment.
// Hooks run in the checkout of from.
func (l *lease) push(from *engine.Engine, release bool, parcel func(refused bool) ([]string, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	const tries = 3
	for try := 1; ; try++ {
		refspecs, err := parcel(try > 1)
		if err != nil {
			return err
		}
		t := tenure{Holder: l.remote.runner, PeriodMS: l.period.Milliseconds(), Released: release}
		tip, refusal, err := l.remote.send(from.Repo(), l.id, l.tip, t, refspecs...)
		if refusal == nil {
			if err == nil {
				l.tip = tip
			}
			return err
		}
		// Either the lease has moved, or someone has added events that a fetch merges.
		if err := l.remote.fetch(l.e); err != nil {
			return err
		}
		// A push whose answer got lost has moved the lease, and left it ours.
		now := l.remote.sighting(l.id)
		if now.tip != l.tip && now.Holder != l.remote.runner {
			return errLeaseLost
		}
		if l.tip = now.tip; try == tries {
			return refusal
		}
	}
}

// keep renews the lease until stopRenewing, and calls lose when it may no longer be ours.
func (l *lease) keep(lose func(error)) {
	m := l.remote
	m.mu.Lock()
	m.held[l.id] = lose
	m.mu.Unlock()

	ctx, cancel := context.WithCancel(context.Background())
	// A timer, since a push that hangs reports nothing.
	expiry := time.AfterFunc(l.period, func() { lose(errLeaseOld) })
	var renewing sync.WaitGroup
	renewing.Go(func() {
		ticker := time.NewTicker(l.period / 4)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			if err := l.push(l.e, false, func(bool) ([]string, error) { return nil, nil }); err == nil {
				expiry.Reset(l.period)
			} else if errors.Is(err, errLeaseLost) {
				lose(err)
				return
			}
		}
	})
	l.stopRenewing = func() {
		cancel()
		renewing.Wait()
		expiry.Stop()
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.held, l.id)
	}
}
