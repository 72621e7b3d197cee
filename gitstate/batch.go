package gitstate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// ID names an object, in hexadecimal. The empty ID stands for none.
type ID string

// Short abbreviates the id for display.
func (id ID) Short() string { return string(id[:min(len(id), 10)]) }

// Valid reports whether id is a full SHA-1 or SHA-256 object name.
func (id ID) Valid() bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(string(id), "0123456789abcdef") == ""
}

// ParseID reads an id as git prints it, where zeros stand for none.
func ParseID(s string) ID {
	if strings.Trim(s, "0") == "" {
		return ""
	}
	return ID(s)
}

// Object is what a revision names. Its ID is empty when that is nothing.
type Object struct {
	ID   ID
	Type string
	Size int64
	Data []byte
}

// batch is the one `git cat-file` child through which all objects are read.
type batch struct {
	git runner

	mu     sync.Mutex
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
	closed bool
}

func (b *batch) warm() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.start()
}

func (b *batch) start() error {
	if b.closed {
		return errors.New("the repository is closed")
	}
	if b.cmd != nil {
		return nil
	}
	b.stderr.Reset()
	// Only in order to warn would git look on after it has found a ref.
	cmd, err := b.git.command([]string{"-c", "core.warnAmbiguousRefs=false", "cat-file", "--batch-command", "--buffer", "-z"}, &b.stderr)
	if err != nil {
		return err
	}
	if b.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.out = cmd, bufio.NewReaderSize(out, 32<<10)
	return nil
}

// stop returns git's own complaint, if it has one.
func (b *batch) stop() error {
	cmd := b.cmd
	b.cmd = nil
	_ = b.in.Close() // Wait reports what matters
	_, _ = io.Copy(io.Discard, b.out)
	return failure(cmd.Wait(), cmd.Args[1:], &b.stderr)
}

// restart has the next question go to a new process.
func (b *batch) restart() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd != nil {
		_ = b.stop() // every answer was checked as it came
	}
}

func (b *batch) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	if cmd := b.cmd; cmd != nil {
		b.cmd = nil
		_ = b.in.Close()
		go cmd.Wait() //nolint:errcheck // every answer was checked as it came
	}
}

// ask sends all its questions before it reads the first answer, so that a
// thousand objects cost one round trip. each must not use the repository.
func (b *batch) ask(verb string, revs []string, each func(int, Object)) error {
	if len(revs) == 0 {
		return nil
	}
	var request bytes.Buffer
	for _, rev := range revs {
		if strings.ContainsRune(rev, 0) {
			return fmt.Errorf("%q is not a revision", rev)
		}
		request.WriteString(verb + " " + rev + "\x00")
	}
	request.WriteString("flush\x00") // the answers then come in a few large writes, not in one each

	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.start(); err != nil {
		return err
	}
	// A failed write shows as a failed read.
	const fitsInPipe = 4096
	if request.Len() <= fitsInPipe {
		_, _ = b.in.Write(request.Bytes())
	} else {
		go b.in.Write(request.Bytes()) //nolint:errcheck // as above
	}
	for i, rev := range revs {
		object, err := b.answer(rev, verb == "contents")
		if err != nil {
			if complaint := b.stop(); complaint != nil {
				return complaint
			}
			return fmt.Errorf("git cat-file: %w", err)
		}
		each(i, object)
	}
	return nil
}

func (b *batch) answer(rev string, withData bool) (Object, error) {
	header, err := b.out.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	if fields := strings.Fields(header); len(fields) == 3 && ID(fields[0]).Valid() {
		object := Object{ID: ID(fields[0]), Type: fields[1]}
		if object.Size, err = strconv.ParseInt(fields[2], 10, 64); err != nil || !withData {
			return object, err
		}
		data := make([]byte, object.Size+1)
		_, err = io.ReadFull(b.out, data)
		object.Data = data[:object.Size]
		return object, err
	}
	// git repeats the question, line breaks and all, before its verdict.
	for range strings.Count(rev, "\n") {
		if header, err = b.out.ReadString('\n'); err != nil {
			return Object{}, err
		}
	}
	if !strings.HasSuffix(header, " missing\n") {
		return Object{}, errors.New(strings.TrimSpace(header))
	}
	return Object{}, nil
}
