package gitstate

// LockNamed waits for a lock that one feature keeps for itself. Like [Repo.Lock] it
// is shared by the clone's worktrees, and dies with its process.
func (r *Repo) LockNamed(name string) (unlock func(), err error) { return r.lock(name + ".lock") }
