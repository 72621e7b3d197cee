package agent

import (
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"git-tenon/engine/fault"
)

// exitWait is how long a closed pipe waits to be explained by an exit status.
const exitWait = 2 * time.Second

func (s *codexSession) stream(pipe io.ReadWriteCloser) jsonrpc2.ObjectStream {
	return explained{jsonrpc2.NewPlainObjectStream(overheard{pipe, s}), s}
}

// overheard logs what the agent sends, which also bounds a message that never ends.
type overheard struct {
	io.ReadWriteCloser
	session *codexSession
}

func (o overheard) Read(p []byte) (int, error) {
	n, err := o.ReadWriteCloser.Read(p)
	if _, err := o.session.log.Write(p[:n]); err != nil {
		return 0, err
	}
	offer(o.session.heard, struct{}{})
	return n, err
}

// offer sends without waiting, as nobody listens between turns.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// explained records why the stream broke, which the library reduces to "closed".
type explained struct {
	jsonrpc2.ObjectStream
	session *codexSession
}

func (e explained) ReadObject(v any) error  { return e.explain(e.ObjectStream.ReadObject(v)) }
func (e explained) WriteObject(v any) error { return e.explain(e.ObjectStream.WriteObject(v)) }

func (e explained) explain(err error) error {
	if err == nil {
		return nil
	}
	s := e.session
	if _, broken := errors.AsType[*fs.PathError](err); !broken && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.end(protocolError(err.Error()))
		return io.EOF
	}
	select {
	case <-s.process.Done():
		result, _ := s.process.Wait() // an error here has ended the session already
		s.end(exited(CodeExited, result))
	case <-time.After(exitWait):
		s.end(fault.New(CodeExited, "the agent closed its input or output").WithHint("read the agent's log"))
	case <-s.life.Done():
	}
	return io.EOF
}
