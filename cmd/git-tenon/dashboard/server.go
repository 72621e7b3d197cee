// Package dashboard owns the web pages: a server on loopback that calls engine as
// the commands do, and the browser code in web/. It holds no rules of its own, and
// may import engine and its sub-packages.
package dashboard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"git-tenon/engine"
	"git-tenon/engine/fault"
)

// Server is the dashboard of one repository.
type Server struct {
	dir, project string
	listener     net.Listener
	door         *door
	pulse        func() string
	// ctx ends when the Server stops, and with it all that a request started.
	ctx context.Context

	board    engine.BoardCache
	dossiers dossiers
	runs     runs
}

// Listen opens a port on loopback, a free one if port is 0, for the repository
// around dir. Nothing is answered until [Server.Serve].
func Listen(ctx context.Context, dir string, port int) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	e, err := engine.Open(ctx, dir, engine.Options{})
	if err != nil {
		return nil, err
	}
	defer e.Close()
	s := &Server{dir: e.Repo().WorkTree, pulse: e.Pulse()}
	if s.dir == "" {
		s.dir = dir
	}
	s.project = filepath.Base(s.dir)
	if s.listener, err = net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port))); err != nil {
		return nil, fault.New("cannot-listen", "the dashboard cannot listen on port %d: %w", port, err).
			WithHint("choose another port, or 0 for a free one")
	}
	s.door = newDoor(s.listener.Addr().(*net.TCPAddr).Port)
	return s, nil
}

// URL is the sign-in address. It is a secret.
func (s *Server) URL() string { return s.door.url(s.door.token) }

// OneTimeURL is a sign-in address that works once. It is the one to put on a
// browser's command line, which other users of the machine can read.
func (s *Server) OneTimeURL() string { return s.door.url(s.door.ticket) }

// Serve answers requests until ctx ends or the process is interrupted.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer s.runs.active.Wait()
	defer stop()
	s.ctx = ctx
	server := &http.Server{
		Handler: s.door.guard(s.routes()), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser's spare connections would hold Shutdown up for seconds.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
