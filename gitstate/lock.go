package gitstate

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// MakeLocalDir creates [Repo.LocalDir], as widely writable as the repository is.
func (r *Repo) MakeLocalDir() error {
	_, err := makeDirLike(r.LocalDir(), r.CommonDir)
	return err
}

// Lock waits for the repository's one writer's lock. The operating system
// releases it when the process dies, so it is never stale.
func (r *Repo) Lock() (unlock func(), err error) {
	defer r.forgetPackedRefs()
	return r.lock("lock")
}

// LockTransport keeps two of our fetches off the same tracking refs. Writers do not
// wait for it, so it must be taken before [Repo.Lock].
func (r *Repo) LockTransport() (unlock func(), err error) { return r.lock("transport-lock") }

// LockNamed waits for a lock that one feature keeps for itself.
func (r *Repo) LockNamed(name string) (unlock func(), err error) { return r.lock(name + ".lock") }

func (r *Repo) lock(name string) (unlock func(), err error) {
	if err := r.MakeLocalDir(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(r.LocalDir(), name), flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // closing the file is what unlocks it
}

// WriteLocal replaces a file in [Repo.LocalDir] at one stroke.
func (r *Repo) WriteLocal(name string, data []byte) error {
	return r.replaceFile(filepath.Join(r.LocalDir(), name), data)
}

func (r *Repo) replaceFile(path string, data []byte) error {
	mode, err := makeDirLike(filepath.Dir(path), r.CommonDir)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "tmp-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode&0o666), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// ReadCache returns a file in [Repo.LocalDir] that only saves work, or "" if it
// cannot be read.
func (r *Repo) ReadCache(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.LocalDir(), name))
	return string(data)
}
