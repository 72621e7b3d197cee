package gitstate

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const canWatch = true

// watch hears of writes in some folders. A nil watch vouches for nothing.
type watch struct{ fd int }

// watchFolders returns nil if there are none, or the system cannot watch them all.
func watchFolders(root string, folders []string) *watch {
	if len(folders) == 0 {
		return nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	const writes = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MOVE_SELF
	w := &watch{fd}
	for _, folder := range folders {
		// A folder that is missing would be made in one that is watched.
		if _, err := unix.InotifyAddWatch(fd, filepath.Join(root, folder), writes); err != nil && !errors.Is(err, unix.ENOENT) {
			w.close()
			return nil
		}
	}
	return w
}

// quiet reports whether nothing was written since the watch began.
func (w *watch) quiet() bool {
	if w == nil {
		return false
	}
	waiting, err := unix.IoctlGetInt(w.fd, unix.TIOCINQ)
	return err == nil && waiting == 0
}

// close leaves the last reference to a child that nobody waits for, as the kernel holds
// up whoever drops it for some 10 ms.
func (w *watch) close() {
	if w == nil {
		return
	}
	file := os.NewFile(uintptr(w.fd), "inotify")
	defer file.Close()
	if heir, err := (runner{}).command([]string{"version"}, nil); err == nil {
		if heir.Stdin = file; heir.Start() == nil {
			go heir.Wait() //nolint:errcheck // it only has to end
		}
	}
}
