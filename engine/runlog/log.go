package runlog

import (
	"fmt"
	"os"
	"sync"
	"time"

	"git-tenon/engine/disk"
)

const (
	logFile = "log"
	older   = ".1"
	// maxFile is the size at which a log is set aside. Only the last such part is kept.
	maxFile = 10 << 20
)

// Log is a Change's log, for any number of writers.
type Log struct {
	path string

	mu   sync.Mutex
	file *os.File
	size int64
	// midLine says that the last write did not end its line.
	midLine bool
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.write(p)
}

func (l *Log) write(p []byte) (int, error) {
	if err := l.makeRoom(); err != nil {
		return 0, err
	}
	n, err := l.file.Write(p)
	if l.size += int64(n); n > 0 {
		l.midLine = p[n-1] != '\n'
	}
	return n, err
}

func (l *Log) makeRoom() error {
	if l.file != nil && l.size >= maxFile {
		l.file.Close()
		l.file = nil
		if err := os.Rename(l.path, l.path+older); err != nil {
			return err
		}
	}
	if l.file != nil {
		return nil
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return err
	}
	l.file, l.size = file, info.Size()
	return nil
}

// Printf adds a line of the runner's own.
func (l *Log) Printf(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	line := fmt.Sprintf("[tenon %s] %s\n", time.Now().UTC().Format(time.RFC3339), fmt.Sprintf(format, args...))
	if l.midLine {
		line = "\n" + line
	}
	_, _ = l.write([]byte(line)) // a log that cannot be written stops no run
}

func (l *Log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		l.file.Close()
		l.file = nil
	}
}

// ReadLog returns what is kept of a Change's log, not escaped for a terminal.
func (s Shelf) ReadLog(id string) (string, error) {
	var whole []byte
	for _, name := range []string{logFile + older, logFile} {
		part, err := os.ReadFile(s.path(id, name))
		if disk.UnlessMissing(err) != nil {
			return "", err
		}
		whole = append(whole, part...)
	}
	return string(whole), nil
}
