package afk

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/runlog"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

const (
	leasesDir = "refs/tenon/leases"
	leaseFile = "lease.json"
	// longestLease bounds what another machine's lease can make this one wait.
	longestLease = time.Hour
)

// tenure is what a commit of a lease says. It has no time, as machines' clocks differ.
type tenure struct {
	Holder   string `json:"holder"`
	PeriodMS int64  `json:"period_ms"`
	Released bool   `json:"released,omitempty"`
}

func (t tenure) period() time.Duration {
	return time.Duration(min(t.PeriodMS, longestLease.Milliseconds())) * time.Millisecond
}

// sighting is a lease as this runner knows it.
type sighting struct {
	tenure
	tip gitstate.ID
	// since is when this runner first knew of tip, and until when it last found it there.
	since, until time.Time
	// alive says that it has seen the holder renew.
	alive bool
}

// remote is what a runner knows of the remote that it shares.
type remote struct {
	name, runner string
	tracking     store.Tracking
	shelf        runlog.Shelf

	mu sync.Mutex
	// fetched is when the last whole fetch began.
	fetched time.Time
	leases  map[string]sighting
	// held has, for each lease of ours, what to call if it is lost.
	held map[string]func(error)
	// troubles says, by key, why a Change's state could not be received.
	troubles map[string]error
}

func newRemote(e *engine.Engine, name, runner string) (*remote, error) {
	config, err := e.Repo().Config()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(config.Remotes(), name) {
		return nil, fault.New("unknown-remote", "this clone has no remote named %q", name).WithHint("git remote --verbose lists them")
	}
	tracking, err := store.New(e.Repo()).TrackingOf(name)
	return &remote{
		name: name, runner: runner, tracking: tracking, shelf: e.Runs(), leases: map[string]sighting{}, held: map[string]func(error){},
	}, err
}

func (m *remote) sighting(id string) sighting {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.leases[id]
}

// taken reports whether another runner has a lease that is not known to have expired,
// and when a look would tell more. What this clone's last runner held is its to resume.
func (m *remote) taken(id string) (taken, alive bool, look time.Time) {
	s := m.sighting(id)
	if s.tip == "" || s.Released || s.until.Sub(s.since) >= s.period() {
		return false, false, time.Time{}
	}
	if record, err := m.shelf.Read(id); err == nil && record.Holder == s.Holder {
		return false, false, time.Time{}
	}
	return true, s.alive, s.until.Add(min(s.period()/2, s.since.Add(s.period()).Sub(s.until)))
}

// fetch takes in the remote's leases and state. It sends no state: only a lease's holder does.
func (m *remote) fetch(e *engine.Engine) error {
	asked := time.Now()
	return m.shelf.Exclusively(func() error {
		began := time.Now()
		if m.fetchedSince(asked) {
			return nil
		}
		dir := string(m.tracking) + "/leases"
		if err := e.Repo().Fetch(m.name, append(m.tracking.Refspecs(), "+"+leasesDir+"/*:"+dir+"/*")...); err != nil {
			return err
		}
		if err := m.observe(e.Repo(), dir, began); err != nil {
			return err
		}
		troubles, err := e.TakeState(m.tracking, m.superseded)
		if err == nil {
			m.mu.Lock()
			m.fetched, m.troubles = began, troubles
			m.mu.Unlock()
		}
		return err
	})
}

func (m *remote) fetchedSince(t time.Time) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.fetched.After(t)
}

func (m *remote) trouble(key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.troubles[key]
}

// superseded reports whether another runner took a Change over from this clone's.
func (m *remote) superseded(id string) bool {
	record, err := m.shelf.Read(id)
	return err == nil && record.Unpublished && record.Holder != m.sighting(id).Holder
}

// observe notes the leases as a fetch that began at that time found them.
func (m *remote) observe(repo *gitstate.Repo, dir string, began time.Time) error {
	refs, err := repo.Refs(dir)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var moved []gitstate.Ref
	var files []string
	for _, ref := range refs {
		id := strings.TrimPrefix(ref.Name, dir+"/")
		switch s := m.leases[id]; {
		case s.since.After(began): // our own push is newer than this fetch
		case s.tip == ref.ID:
			s.until = began
			m.leases[id] = s
		default:
			moved, files = append(moved, gitstate.Ref{Name: id, ID: ref.ID}), append(files, string(ref.ID)+":"+leaseFile)
		}
	}
	now := time.Now()
	return repo.Each(files, func(i int, file gitstate.Object) {
		id, s := moved[i].Name, sighting{tip: moved[i].ID, since: now, until: now}
		_ = json.Unmarshal(file.Data, &s.tenure) // an unreadable lease has no period, so it has expired
		s.alive = s.Holder == m.leases[id].Holder
		if m.leases[id] = s; m.held[id] != nil && s.Holder != m.runner {
			m.held[id](errLeaseLost)
		}
	})
}

// send adds a commit to a lease, and pushes that with the refspecs, all or nothing.
// The remote takes only a child of its lease's tip, which is what keeps a runner that
// has lost the lease from publishing. A refusal is returned apart from a failure.
func (m *remote) send(repo *gitstate.Repo, id string, parent gitstate.ID, t tenure, refspecs ...string) (tip gitstate.ID, refusal, err error) {
	if tip, err = writeLease(repo, parent, t); err != nil {
		return "", nil, err
	}
	var pushed gitstate.Pushed
	refspecs = append(refspecs, gitstate.Refspec(tip, leasesDir+"/"+id))
	// The user's pre-push hooks are for code, and may be slow.
	if slices.ContainsFunc(refspecs, func(refspec string) bool { return strings.Contains(refspec, ":"+gitstate.BranchPrefix) }) {
		pushed, err = repo.Publish(m.name, []string{command.EnvPublishing + "=" + strings.Join(refspecs, " "), jira.EnvToken + "="}, refspecs...)
	} else {
		pushed, err = repo.PushAtomic(m.name, refspecs...)
	}
	if err != nil {
		return "", nil, err
	}
	if len(pushed.Rejected) > 0 {
		var why []string
		for _, ref := range slices.Sorted(maps.Keys(pushed.Rejected)) {
			why = append(why, ref+" "+pushed.Rejected[ref])
		}
		return "", waiting("%s refused the push: %s", m.name, text.Cut(cmp.Or(pushed.Said, strings.Join(why, ", ")), 500)), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.leases[id] = sighting{tenure: t, tip: tip, since: now, until: now}
	return tip, nil, nil
}

func writeLease(repo *gitstate.Repo, parent gitstate.ID, t tenure) (gitstate.ID, error) {
	data, err := json.Marshal(t)
	if err != nil {
		return "", err
	}
	blob, err := repo.WriteBlob(append(data, '\n'))
	if err != nil {
		return "", err
	}
	commit := gitstate.NewCommit{Parents: store.IDs(string(parent)), Message: "Held by " + t.Holder + "\n"}
	if t.Released {
		commit.Message = "Released by " + t.Holder + "\n"
	}
	if commit.Author, err = repo.Identity(); err != nil {
		return "", err
	}
	empty, err := repo.TreeOf("")
	if err != nil {
		return "", err
	}
	if commit.Tree, err = repo.EditTree(empty, []gitstate.TreeEntry{{Name: leaseFile, Mode: gitstate.ModeFile, ID: blob}}); err != nil {
		return "", err
	}
	return repo.WriteCommit(commit)
}

// base fetches the remote's default branch, for a Change that every runner can take up.
func (m *remote) base(e *engine.Engine) (string, error) {
	trunk, err := e.Repo().DefaultBranch()
	if err != nil || trunk == "" {
		return "", err
	}
	return gitstate.TrackingRef(m.name, trunk), m.shelf.Exclusively(func() error { return e.Repo().FetchBranches(m.name, trunk) })
}

// announce offers a drafted Change as the one for its issue. A lease named after the
// issue goes with it, and only the first runner to create that one succeeds.
func (m *remote) announce(e *engine.Engine, c *store.Change) (ours bool, err error) {
	sum := sha256.Sum256([]byte(c.Queue.Issue))
	id := "issue-" + hex.EncodeToString(sum[:8])
	if m.sighting(id).tip != "" {
		return false, nil
	}
	_, refusal, err := m.send(e.Repo(), id, "", tenure{Holder: m.runner, Released: true}, gitstate.Refspec(c.Tip, store.Ref(c.Key)))
	if err := cmp.Or(err, m.fetch(e)); err != nil {
		return false, err
	}
	if m.sighting(id).tip == "" {
		return false, refusal
	}
	return refusal == nil, nil
}
