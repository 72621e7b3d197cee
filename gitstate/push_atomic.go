package gitstate

// PushAtomic is [Repo.Push] where either all refs move or none does.
func (r *Repo) PushAtomic(remote string, refspecs ...string) (Pushed, error) {
	return r.push(r.transport(), remote, refspecs, "--atomic", "--no-verify")
}
